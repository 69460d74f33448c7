"""From a path to bytes, and from bytes to text."""

import gzip
import io
import sys
import unicodedata
import zlib
from contextlib import nullcontext, suppress

from exact.errors import TooLargeError
from exact.files.reading import Fork, Option
from exact.files.reading import Source as Source

MAX_BYTES = 2**30


def source_name(path: Source) -> str:
    """What messages call this file."""
    return "standard input" if path == "-" else str(path)


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"{name} holds more than {MAX_BYTES:,} bytes, which is the limit")


def load(path: Source) -> bytes:
    """The content of a file, gzipped or not. The path "-" is standard input."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    if content.startswith(b"\x1f\x8b") and len(content) <= MAX_BYTES:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"{source_name(path)} is a damaged gzip file: {error}") from None
    check_size(len(content), source_name(path))
    return content


def decode(content: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    r"""The text in the `content` of the file `name`, and its `encoding`, if that is not given.

    >>> decode(b"caf\xe9\r\n", "example")
    ('café\n', 'windows-1252')
    """
    if encoding == "mixed":
        return "\n".join(decode(line, name)[0] for line in content.splitlines()), "mixed encodings"
    usual = ["utf-16"] if content[:2] in (b"\xff\xfe", b"\xfe\xff") else ["utf-8", "windows-1252"]
    for used in [encoding] if encoding else usual:
        try:
            with suppress(UnicodeError):
                text = io.TextIOWrapper(io.BytesIO(content), used).read().removeprefix("\ufeff")
                break
        except LookupError:
            raise ValueError(f"{used!r} is not an encoding such as utf-8 or cp1252") from None
    else:
        expected = encoding or " or ".join(usual)
        raise ValueError(f"{name} is not {expected} text; name its own with --encoding")
    if 4 * text.count("\0") > len(text):
        marked = "utf-16-be" if text[0] == "\0" else "utf-16-le"
        option = Option(f"{name} is UTF-16 without a byte-order mark", encoding=marked)
        raise Fork(f"{name} is not {used} text, nor in a format that is read", option)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"{name}, line {line}: text has no NUL character; delete it")
    if used == "windows-1252" and not encoding:
        for letter in sorted(set(content.decode(errors="ignore")) & set(text)):
            if not letter.isascii():
                option = Option(f"each line of {name} has its own encoding", encoding="mixed")
                raise Fork(f"{name} has {letter!r} in two encodings, utf-8 and {used}", option)
    return tidy(text), used


def tidy(text: str) -> str:
    """Text without the differences that nobody can see: in accents and in no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")
