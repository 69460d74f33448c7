"""From a path to bytes, and from bytes to text."""

import gzip
import io
import sys
import unicodedata
import zlib
from contextlib import nullcontext
from itertools import islice

from exact.errors import TooLargeError
from exact.files.reading import Fork, Option
from exact.files.reading import Source as Source

MAX_BYTES = 2**30
LONG, FIRST_PART = 50_000, 2_000  # In lines.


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


def first_parts(contents: list[bytes]) -> list[bytes]:
    """The start of long texts. Each loses as many lines, so their lengths differ as before."""
    lengths = [content.rstrip().count(b"\n") for content in contents]
    is_long = min(lengths, default=0) >= LONG
    # Bytes that are not text have no lines, and a comment far down would count as an item.
    if not is_long or any(b"\0" in c or c.rfind(b"\n#") > FIRST_PART for c in contents):
        return []
    kept = [length - min(lengths) + FIRST_PART for length in lengths]
    return [b"".join(islice(io.BytesIO(c), n)) for c, n in zip(contents, kept, strict=True)]


def decode(content: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    r"""The text in the `content` of the file `name`, and its `encoding`, if that is not given.

    >>> decode(b"caf\xe9\r\n", "example")
    ('café\n', 'windows-1252')
    """
    if encoding == "mixed":
        return "\n".join(decode(line, name)[0] for line in content.splitlines()), "mixed encodings"
    # Libraries that choose an encoding do so by likelihood, and misread short files.
    is_utf8 = content.isascii() or content.decode(errors="ignore").encode() == content
    used = "utf-8" if is_utf8 else "windows-1252"
    used = encoding or ("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else used)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), used).read().removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"{used!r} is not an encoding such as utf-8 or cp1252") from None
    except UnicodeError:
        raise ValueError(f"{name} is not {used} text; name its own with --encoding") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        unmarked = Option(encoding="utf-16-be" if text[0] == "\0" else "utf-16-le")
        options = [unmarked] if 4 * text.count("\0") > len(text) else []
        raise Fork(f"{name}, line {line}: text has no NUL character", *options)
    if used == "windows-1252" and not encoding:
        for letter in sorted(set(content.decode(errors="ignore")) & set(text)):
            if not letter.isascii():
                raise Fork(f"{name} has {letter!r} in utf-8 and {used}", Option(encoding="mixed"))
    return tidy(text), used


def tidy(text: str) -> str:
    """Text without the differences that nobody can see: in accents and in no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")
