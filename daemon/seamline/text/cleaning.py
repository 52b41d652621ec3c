"""Strips a block of prose of its look: markup, citation marks, addresses and spacing."""

import re

from seamline.text.mapped import Mapped

# In order. Every repetition is bounded or anchored, so that no input makes a pattern slow.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        # A line may be wrapped after a hyphen.
        (r"(?<=\w-)[ \t]*\n\s*(?!(?:and|or|to)\b)(?=\w)", ""),
        (r"\s{2,}|[\t\n]", " "),
        (
            r"(?i) ?\[(?:\^?\d{1,3}(?:(?:, ?|-)\d{1,3}){0,9}"
            r"|note \d+|citation needed|edit)\](?!\()",
            "",
        ),
        # Markdown: an image, the two ends of a link, emphasis, code marks and heading marks.
        (r"!\[[^\]]{0,300}\]\([^ )]{0,2000}\)", ""),
        (r"\[(?=[^\[\]]{1,300}\]\([^ )]{1,2000}\))|\]\([^ )]{1,2000}\)", ""),
        (r"(?<!`)``(?!`) ?| ?''", '"'),
        (r"\*+|`|~~|(?<!\S)#{1,6} |(?<!\w)_+|(?<!_)_++(?!\w)|\\(?=[^\w\s])", ""),
        # No word is this long, so it is an address, a hash or the like.
        (r"""(?:https?://|www\.)\S*[^\s.,;:!?)"']|(?<!\S)[!-~]{100,}""", "URL"),
        (r"\s{2,}", " "),
        (r" ?-{2,} ?| - ", " - "),
        (r"\.(?: ?\.){2,}", "..."),
        # Spacing left by tokenizers and by typists.
        (r" (?=[,;:!?%)\]]|\.(?!\w)|(?:n't|'(?:s|m|d|re|ve|ll))\b)|(?<=[(\[$]) ", ""),
        (r"\s{2,}", " "),
    ]
]


def clean(prose: Mapped) -> Mapped:
    for pattern, replacement in _RULES:
        prose = prose.sub(pattern, replacement)
    return prose.strip()
