"""Finished jobs in a file of JSON lines, which is only ever appended to.

The first line gives the format and its version. Each other line holds a key, a checksum and the
counts of one task: one claim's cases for one shape of the first partition. A witness is replayed
each time.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from warnings import warn
from zlib import crc32

from exact.errors import naming_file
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import Tally
from proofs_checks.engine.execution.keys import NoKey, key_of
from proofs_checks.engine.work import Work

_FORMAT = "partlab checkpoint"
_VERSION = 1
_HEADER = json.dumps({"format": _FORMAT, "version": _VERSION}).encode() + b"\n"


class Checkpoint:
    """Results by claim and job. A record that is cut short or damaged counts as missing."""

    def __init__(self, path: str | PathLike[str], claims: Iterable[Claim]) -> None:
        self._path = Path(path)
        self._results: dict[str, Tally] = {}
        self._load()
        self._keys: dict[Claim, str] = {}
        for claim in claims:
            try:
                self._keys[claim] = key_of(claim)
            except NoKey as cause:
                warn(f"{claim.id} is left out of the checkpoint: {cause}", stacklevel=2)

    def recall(self, claim: Claim, work: Work) -> Tally | None:
        """The result of an earlier run, if there is one."""
        return self._results.get(json.dumps(self._address(claim, work)))

    def record(self, claim: Claim, work: Work, result: Tally) -> None:
        """Keep a result. A problem is not kept, since it may not come again."""
        if claim in self._keys and not result.problem:
            counts = result.cases, result.skipped, result.failed
            record = {"id": claim.id, "job": self._address(claim, work), "result": counts}
            self._append(json.dumps(record | {"crc": _checksum(record)}).encode() + b"\n")

    def _address(self, claim: Claim, work: Work) -> list[object]:
        return [self._keys.get(claim), work.step, work.n, repr(work.task)]

    def _load(self) -> None:
        line = b""
        if self._path.exists():
            if not self._path.is_file():
                raise ValueError(f"the checkpoint {self._path} is not a regular file")
            with self._path.open("rb") as file:
                line = file.readline(1000)
                if line.rstrip() == _HEADER.rstrip():
                    for line in file:
                        self._read_record(line)
                    self._append(b"" if line.endswith(b"\n") else b"\n")
                    return
        if not _HEADER.startswith(line):
            raise ValueError(f"{self._path} {_what_it_is(line)}; it is left as it is")
        self._append(_HEADER[len(line) :])

    def _read_record(self, line: bytes) -> None:
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            record = json.loads(line)
            if record.pop("crc") == _checksum(record):
                self._results[json.dumps(record["job"])] = Tally(*record["result"])

    def _append(self, data: bytes) -> None:
        with naming_file(self._path), self._path.open("ab") as file:
            file.write(data)


def _checksum(record: Mapping[str, object]) -> int:
    return crc32(json.dumps(record).encode())


def _what_it_is(first_line: bytes) -> str:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        header = json.loads(first_line)
        if header["format"] == _FORMAT and header["version"] != _VERSION:
            return f"is a checkpoint of version {header['version']}, and partlab reads {_VERSION}"
    return "is not a partlab checkpoint"
