"""Turn a file into text."""

import codecs
import gzip
import re
import unicodedata
import zlib
from pathlib import Path

from localergm.errors import LocalErgmError
from localergm.limits import MAX_FILE_BYTES, check_limit

# Soft hyphens, zero-width spaces and marks of direction, which come along in a copied name.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_FULL_WIDTH = re.compile("[\uff0e\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+")
_WINDOWS_NOTE = "Read the text as Windows-1252. If accents look wrong, give encoding=."


def file_bytes(file: Path) -> bytes:
    """The contents of a file, unpacked if its name ends in .gz."""
    check_limit("bytes in a file", file.stat().st_size, MAX_FILE_BYTES)
    if file.suffix.casefold() != ".gz":
        return file.read_bytes()
    try:
        with gzip.open(file) as stream:
            check_limit("unpacked bytes", stream.seek(MAX_FILE_BYTES + 1), MAX_FILE_BYTES)
            stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error) as error:
        raise LocalErgmError(f"It is not a whole gzip file ({error}).") from error


def decode(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text, with one kind of line end, space and accent, and a note on a guessed encoding."""
    from bs4.dammit import UnicodeDammit

    if not data.strip():
        raise LocalErgmError("It is empty.")
    expected = [codecs.lookup(encoding).name] if encoding else ["utf-8", "cp1252"]
    decoded = UnicodeDammit(data, user_encodings=expected)
    text, used = decoded.unicode_markup or "", decoded.original_encoding
    # Any other encoding is the library's guess.
    if decoded.contains_replacement_characters or used not in (
        *expected,
        decoded.detector.sniffed_encoding,
    ):
        raise LocalErgmError(
            f"It is not text in {encoding or 'UTF-8 or Windows-1252'}. Save it as UTF-8, or name "
            "its encoding, as in encoding='mac-roman'."
        )
    notes = (_WINDOWS_NOTE,) if used == "cp1252" and not encoding else ()
    if "\0" in text:
        raise LocalErgmError(
            "It holds NUL characters, so it is not text, or its encoding must be named, as in "
            "encoding='utf-16-le'."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    return tidy(text), notes


def tidy(text: str) -> str:
    """Spell in one way what looks the same: spaces, accents, and full-width letters and digits."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text.replace("\N{NO-BREAK SPACE}", " "))
    text = _FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)
