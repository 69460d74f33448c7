"""A command under audit, which reads and writes JSON Lines.

A run gets all its requests at once and its input is then closed, so it may buffer either stream.
The small cases share a run, and each large one has its own.
When a run is cut short, the first unanswered case is run alone before it takes the blame.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cached_property, partial
from time import monotonic
from typing import Any

from more_itertools import split_when

from proofs_checks.vectors.auditing.answers import Answer, Subject, answer_in, answer_of
from proofs_checks.vectors.auditing.channel import Channel
from proofs_checks.vectors.auditing.limits import NOT_RUN, Limits
from proofs_checks.vectors.cases import PairCase, runs_of
from proofs_checks.vectors.records import cell_records, compact, input_record
from proofs_checks.vectors.settings import Setting

# What a shell exits with when it cannot run the command at all.
_NOT_EXECUTABLE = (126, 127)
_ALONE_ABOVE_N, _SECONDS_IDLE = 10_000, 10
_MISSING = Answer(trouble="missing")


class Command(Subject):
    """A line for the shell."""

    def __init__(self, command: str, limits: Limits, tables: bool = False) -> None:
        if not command.strip():
            raise ValueError("the command is empty")
        self.name, self.takes_tables, self._limits = command, tables, limits

    def answers(
        self, cases: Iterable[PairCase], setting: Setting
    ) -> Iterator[tuple[PairCase, Answer]]:
        for group in split_when(cases, lambda one, other: max(one.n, other.n) > _ALONE_ABOVE_N):
            batches = [group]
            while batches:
                batch = batches.pop()
                yield from ((case, NOT_RUN) for case in batch if self._limits.has_run_out(case))
                waiting = {case.id: case for case in batch if not self._limits.has_run_out(case)}
                if waiting:
                    yield from self._run(waiting, setting)
                if waiting:
                    first, *others = waiting.values()
                    ((_, answer),) = self._run({first.id: first}, setting)
                    yield first, answer
                    if answer.trouble in ("hang", "out of memory", "crash", "exit", "missing"):
                        batches.append(others)
                    else:
                        batches += others[len(others) // 2 :], others[: len(others) // 2]

    @cached_property
    def _idle_failure(self) -> Answer | None:
        """How it fails when it is asked nothing. To fail just so on a case is a fault of set-up."""
        with closing(Channel(self.name, self._limits.gigabytes)) as channel:
            channel.send([], then_close=True)
            _next_reply(channel, channel.clock() + _SECONDS_IDLE, lambda: None)
            ending = channel.ending(_SECONDS_IDLE)
            return ending if channel.status else None

    def _request(self, case: PairCase, setting: Setting) -> bytes:
        request: dict[str, Any] = {
            "id": case.id,
            "measure": setting.measure.name,
            "options": setting.json_options(),
            "n": str(case.n),
        }
        if self.takes_tables:
            request["cells"] = cell_records(case.runs or runs_of(case.cells()))
        elif case.labels:
            request |= input_record(case)
        else:
            request |= {"label_type": "integer"} | dict(zip("ab", case.lists(), strict=True))
        return f"{compact(request)}\n".encode()

    def _run(
        self, waiting: dict[str, PairCase], setting: Setting
    ) -> Iterator[tuple[PairCase, Answer]]:
        """The answers that one run gives beyond doubt. Their cases are taken out of `waiting`."""
        batch, limits = list(waiting.values()), self._limits
        unnamed: list[tuple[PairCase, Answer]] = []
        began = monotonic()
        with closing(Channel(self.name, limits.gigabytes)) as channel:
            channel.send((self._request(case, setting) for case in batch), then_close=True)
            while waiting:
                first, starting = next(iter(waiting.values())), len(waiting) == len(batch)
                # A program may read all its input, the largest case included, before it writes.
                limit = limits.seconds(batch[-1] if starting else first, starting=starting)
                reply = _next_reply(
                    channel, channel.clock() + limit, partial(limits.on_wait, first)
                )
                if reply is None:
                    break
                id, answer = reply
                if id is not None and id not in waiting:
                    raise ValueError(
                        f"{self.name!r} answered {id!r}, which was not asked, or twice"
                    )
                if starting:
                    limits.note_start(monotonic() - began)
                case = waiting.pop(id or first.id)
                limits.note(case, answer, 0)
                if id is None:
                    unnamed.append((case, answer))
                else:
                    yield case, answer
            ending = channel.ending(limit) if waiting else _MISSING
            status = channel.status
        if (
            waiting
            and status
            and starting
            and (status in _NOT_EXECUTABLE or ending == self._idle_failure)
        ):
            raise ValueError(f"cannot run {self.name!r}: {ending.detail}")
        if waiting and len(batch) == 1:
            answer = _MISSING if status == 0 else ending
            limits.note(first, answer, monotonic() - began)
            yield waiting.pop(first.id), answer
        elif waiting and status == 0:
            # A reply that is left out moves all the later ones up.
            doubtful = {case.id: case for case, _ in unnamed} | waiting
            waiting.clear()
            waiting |= doubtful
        else:
            yield from unnamed


def _next_reply(
    channel: Channel, deadline: float, on_wait: Callable[[], None]
) -> tuple[str | None, Answer] | None:
    """The next reply, with its id if it has one. Other lines, such as a banner, are passed over."""
    while (line := channel.receive(deadline, on_wait)) is not None:
        try:
            reply = json.loads(line)
        except ValueError:
            reply = line
        if not isinstance(reply, dict):
            if (answer := answer_of(reply)).trouble is None:
                return None, answer
        elif reply.keys() & {"value", "error"}:
            return str(reply["id"]) if "id" in reply else None, answer_in(reply)
    return None
