"""Output: CSV that a spreadsheet shows as it stands, and files written whole or not at all."""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from exact.errors import naming_file
from exact.files.words import is_number

_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")


def csv_text(value: object) -> str:
    r"""A cell's `value` as text that neither a spreadsheet nor a terminal would run.

    A formula stands behind an apostrophe, and so does text with its control characters spelt out.

    >>> csv_text("=1+1"), csv_text("-1"), csv_text("T cell"), csv_text("\x1b[2J")
    ("'=1+1", '-1', 'T cell', "'\\x1b[2J")
    """
    text, controls = _CONTROL.subn(lambda found: f"\\x{ord(found[0]):02x}", str(value))
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not is_number(text)
    return f"'{text}" if is_formula or controls else text


def original_text(cell: str) -> str:
    """The text of which `csv_text` makes this cell."""
    text = re.sub(r"\\x([0-9a-f]{2})", lambda found: chr(int(found[1], 16)), cell[1:])
    return text if csv_text(text) == cell else cell


def csv_document(rows: Iterable[Iterable[object]]) -> str:
    r"""These `rows` as CSV, each cell through `csv_text`.

    >>> csv_document([["a,b", "@x"], [1, 2]])
    '"a,b",\'@x\n1,2\n'
    """
    document = io.StringIO()
    plain = csv.writer(document, lineterminator="\n")
    quoting = csv.writer(document, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = list(map(csv_text, row))
        # Unquoted, such a row would be read back as a comment.
        (quoting if cells[0].startswith("#") else plain).writerow(cells)
    return document.getvalue()


def check_destination(path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Refuse, before any long work, a `path` that `write_whole` could not write afterwards.

    With `force`, an existing regular file is no obstacle.

    >>> check_destination(getfixture("tmp_path"))
    Traceback (most recent call last):
    ValueError: ... is not a regular file
    """
    out = Path(path)
    if out.exists() and not out.is_file():
        raise ValueError(f"{out} is not a regular file")
    if out.exists() and not force:
        raise FileExistsError(
            f"{out} exists; choose another name, or replace it with --force (force=True in Python)"
        )
    if not (folder := out.resolve().parent).is_dir() or not os.access(folder, os.W_OK):
        raise ValueError(f"{out}: {folder} is not a folder that can be written to")


def write_whole(files: Mapping[Path, bytes], *, force: bool = False) -> None:
    """Write each of `files`, a mapping from path to content, whole or not at all.

    All are on the disk under other names before the first takes its own, so a full disk changes
    nothing. Only with `force` is a file replaced; it keeps its permissions and the links to it.

    >>> path = getfixture("tmp_path") / "out.txt"
    >>> write_whole({path: b"one"})
    >>> write_whole({path: b"two"}, force=True)
    >>> path.read_text()
    'two'
    """
    with ExitStack() as cleanup:
        drafts = {}
        for path, content in files.items():
            check_destination(path, force=force)
            target = path.resolve()
            drafts[target] = draft = target.with_name(f".partlab-{os.urandom(8).hex()}")
            cleanup.callback(draft.unlink, missing_ok=True)
            with naming_file(path), draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
        for target, draft in drafts.items():
            if not force:
                # This claims the name, and fails if another program has taken it meanwhile.
                target.touch(exist_ok=False)
            draft.replace(target)
