"""Takes out of a LaTeX source what cannot be parsed as a tree of groups and environments."""

import re

from seamline.errors import SeamlineError
from seamline.readers import latex_syntax as syntax

_RAW = "|".join(syntax.VERBATIM + syntax.UNPRINTED)
# What TeX does not parse is cut out first, since its braces need not balance.
_UNPARSED = re.compile(
    rf"\\begin\{{(?P<name>(?:{_RAW})\*?)\}}(?P<raw>.*?)(?:\\end\{{(?P=name)\}}|(?P<open>\Z))"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|(?P<open_if>\Z))"
    r"|(?P<end>\\end\{document\}).*"
    r"|\\(?:url|href)\{[^{}\n]*\}|\\verb\*?(?P<mark>[^\w\s])[^\n]{0,200}?(?P=mark)"
    r"|(?P<definition>\\def(?=\\[a-zA-Z]+[#{]))(?P<macro>\\[a-zA-Z]+)(?P<parameters>(?:#\d)*)"
    r"|\\.|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)",
    re.DOTALL,
)
_GROUP = r"\{(?:[^{}\\]|\\.){0,2000}+\}"
for _ in range(5):
    _GROUP = rf"\{{(?:[^{{}}\\]|\\.|{_GROUP}){{0,2000}}+\}}"
_OPTIONS = r"\s*+(?:\[[^\[\]]{0,200}\]\s*+){0,2}"
_DEFINITION = re.compile(
    rf"\\(?:re)?newcommand\*?\s*+\{{?(?P<macro>\\[a-zA-Z]+)\}}?{_OPTIONS}(?P<body>{_GROUP})"
    rf"|\\(?:re)?newenvironment\*?\s*+\{{(?P<name>\w+)\}}{_OPTIONS}(?P<opening>{_GROUP})\s*+{_GROUP}",
    re.DOTALL,
)
_OPENS = re.compile(r"\\begin\{([\w*]{1,30})\}|(?<!\\)\\[\[(]")
_CLOSES = re.compile(r"\\end\{|(?<!\\)\\[\])]")
_USE = re.compile(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.")
_LONGEST_ALIAS = 100
_MOST_SOURCE = 500_000
_MOST_DEFINITIONS = 2000


def parsable(source: str) -> tuple[str, list[str]]:
    """The source, and its verbatim blocks. The nth is left as an empty environment `verbatimN`."""
    verbatim: list[str] = []
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = _UNPARSED.sub(lambda match: _replacement(match, verbatim), source)
    definitions = source.count("newcommand") + source.count("newenvironment")
    if len(source) > _MOST_SOURCE or definitions > _MOST_DEFINITIONS:
        raise too_long()
    if len(source := _without_aliases(source)) > _MOST_SOURCE:
        raise too_long()
    return source, verbatim


def too_long() -> SeamlineError:
    return SeamlineError("too_long", "It has too much LaTeX to read. Check its PDF, or its parts.")


def _replacement(match: re.Match[str], verbatim: list[str]) -> str:
    if match["open"] is not None or match["open_if"] is not None:
        raise ValueError(f"{match[0].split()[0][:30]} is not closed")
    if match["name"] and match["name"].rstrip("*") in syntax.VERBATIM:
        name = f"verbatim{len(verbatim)}"
        verbatim.append(match["raw"])
        return f"\\begin{{{name}}}\\end{{{name}}}"
    if match["definition"]:
        return f"\\newcommand{{{match['macro']}}}[{len(match['parameters']) // 2}]"
    if match["name"] or match["comment"] or match[0].startswith("\\iffalse"):
        return ""
    if match[0].startswith(("\\url", "\\href")):
        return re.sub(r"(?<!\\)[%&#$~]", r"\\\g<0>", match[0])
    return match["end"] or match[0]


def _without_aliases(source: str) -> str:
    """Writers define one command to open an environment and another to close it."""
    aliases: dict[str, str] = {}

    def define(match: re.Match[str]) -> str:
        if match["name"]:
            inner = [n for n in _OPENS.findall(match["opening"]) if n in syntax.ROLES]
            for end in ("begin", "end") if inner else ():
                aliases[f"\\{end}{{{match['name']}}}"] = f"\\{end}{{{inner[0]}}}"
        elif len(_OPENS.findall(match["body"])) == len(_CLOSES.findall(match["body"])):
            return match[0]
        elif len(match["body"]) <= _LONGEST_ALIAS:
            aliases[match["macro"]] = re.sub(r"#\d", "", match["body"][1:-1]) + " "
        return ""

    source = _DEFINITION.sub(define, source)
    return _USE.sub(lambda match: aliases.get(match[0], match[0]), source)
