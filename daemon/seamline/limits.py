"""Every bound on input. docs/usage.md states them for users."""

from seamline.errors import SeamlineError

MIN_WORDS = 50
MAX_CHARACTERS = 200_000
MIN_DEEP_WORDS, MAX_DEEP_WORDS = 15, 150

# JSON may spell one code point as two \uXXXX escapes, so the longest text needs 2.4 MB.
MAX_MESSAGE_BYTES = 2_500_000
MAX_CONNECTIONS = 32
MAX_CHECKS = 32
MAX_DEEP_CHECKS = 4
MAX_BATCHES = 3

MAX_FILE_CHARACTERS = 2_000_000
MAX_FILE_BYTES = 50_000_000
MAX_MARKUP_BYTES = 10_000_000
# Word may write twenty bytes of markup for each character of a much-revised thesis.
MAX_PACKAGE_MARKUP_BYTES = 25_000_000
MAX_UNPACKED_BYTES = 100_000_000

MAX_ZIP_BYTES = 500_000_000
MAX_ZIP_MEMBERS = 5_000
MAX_ZIP_DEPTH = 2
MAX_ROWS, MAX_COLUMNS = 100_000, 500
MAX_BATCH_CHARACTERS = 100_000_000


def require_within_limit(characters: int) -> None:
    """For a text that comes as a string or in one message."""
    _require_characters(characters, MAX_CHARACTERS, "Save it as a file, or check it in parts.")


def require_within_file_limit(characters: int) -> None:
    _require_characters(characters, MAX_FILE_CHARACTERS, "Check it in parts.")


def _require_characters(characters: int, limit: int, advice: str) -> None:
    if characters > limit:
        message = f"The text is over the limit of {limit:,} characters. {advice}"
        raise SeamlineError("too_long", message)


def require_size(size: int, limit: int, subject: str) -> None:
    """`subject` opens the message, as "Unpacked, it is" does."""
    if size > limit:
        raise SeamlineError("too_long", f"{subject} over the limit of {limit // 10**6} MB.")
