"""A Python function under audit, in a worker that can be killed."""

import json
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from time import monotonic
from typing import Any

import cloudpickle
import numpy as np

from proofs_checks.vectors.auditing.answers import Answer, Subject, answer_in
from proofs_checks.vectors.auditing.channel import Channel
from proofs_checks.vectors.auditing.limits import NOT_RUN, Limits
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.settings import Setting

_SECONDS_TO_IMPORT = 120
_MAX_DENSE_CELLS = 10**6
_PROBE = PairCase("probe/plain", labels=([0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 0, 1, 1, 1, 1, 2, 2, 0]))


class Function(Subject):
    """`f(a, b)`, or `f(rows)` if it takes tables; given itself or as MODULE:FUNCTION."""

    def __init__(
        self, target: str | Callable[..., Any], limits: Limits, tables: bool = False
    ) -> None:
        self._target: str | bytes
        if isinstance(target, str):
            if not all(target.rpartition(":")):
                raise ValueError(f"name a function as MODULE:FUNCTION, not as {target!r}")
            self.name = self._target = target
        elif callable(target):
            self.name, self._target = getattr(target, "__name__", "f"), _pickled(target)
        else:
            raise TypeError(f"an audit takes a function or MODULE:FUNCTION, not {target!r}")
        self.takes_tables = tables
        self.takes_arrays: bool | None = None
        self._limits = limits
        self._channel: Channel | None = None

    def takes(self, case: PairCase, setting: Setting) -> bool:
        if (
            self.takes_tables
            and case.table.rows.blocks * case.table.columns.blocks > _MAX_DENSE_CELLS
        ):
            return False
        return super().takes(case, setting)

    def answers(
        self, cases: Iterable[PairCase], setting: Setting
    ) -> Iterator[tuple[PairCase, Answer]]:
        if self.takes_arrays is None:
            self.takes_arrays = self._needs_arrays()
        for case in cases:
            is_lost = self._limits.has_run_out(case)
            yield case, NOT_RUN if is_lost else self._ask(case, self.takes_arrays)

    def _needs_arrays(self) -> bool:
        """Whether it is written for numpy, where lists raise or give `a == 0` another meaning."""
        on_lists = self._ask(_PROBE, arrays=False)
        if on_lists.trouble == "hang":
            return False
        on_arrays = self._ask(_PROBE, arrays=True)
        return bool(
            np.isfinite(on_arrays.value) and not np.isclose(on_lists.value, on_arrays.value)
        )

    def _arguments(self, case: PairCase, arrays: bool) -> list[Any]:
        if self.takes_tables:
            rows = [list(row) for row in case.table.counts]
            return [np.array(rows) if arrays else rows]
        if not arrays:
            return list(case.lists())
        # numpy would merge some of these labels before the function saw them.
        dtype = object if case.label_type in ("mixed", "big_number") else None
        return [np.array(side, dtype) for side in case.labels or case.arrays()]

    def _ask(self, case: PairCase, arrays: bool) -> Answer:
        request, began = pickle.dumps(self._arguments(case, arrays)), monotonic()
        starting = self._channel is None
        channel = self._channel = self._channel or self._start()
        limit, asked = self._limits.seconds(case, starting=starting), monotonic()
        channel.send([request])
        if (
            line := channel.receive(channel.clock() + limit, lambda: self._limits.on_wait(case))
        ) is None:
            answer = channel.ending(limit)
            self.close()
            if answer.trouble == "out of memory" and not starting:
                # Earlier cases may have left it the most of that.
                return self._ask(case, arrays)
        else:
            answer = answer_in(json.loads(line))
            if starting:
                self._limits.note_start(monotonic() - asked)
        self._limits.note(case, answer, monotonic() - began)
        return answer

    def _start(self) -> Channel:
        worker = Path(__file__).with_name("worker.py")
        channel = self._channel = Channel(
            [sys.executable, "-P", str(worker)], self._limits.gigabytes
        )
        channel.send([pickle.dumps((self._target, [os.getcwd(), *sys.path]))])
        line = channel.receive(channel.clock() + _SECONDS_TO_IMPORT)
        failure = (
            channel.ending(_SECONDS_TO_IMPORT) if line is None else json.loads(line).get("error")
        )
        if failure:
            raise ValueError(f"cannot load {self.name}: {failure}")
        return channel

    def close(self) -> None:
        if self._channel is not None:
            self._channel.close()
            self._channel = None


def _pickled(function: Callable[..., Any]) -> bytes:
    """The function for the worker. One from a test module goes whole: pytest imported that."""
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    is_test = module is not None and "@pytest_ar" in vars(module)
    if is_test:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    except (TypeError, pickle.PicklingError) as error:
        raise ValueError(
            f"the function cannot be sent to a worker ({error}); name it as 'MODULE:FUNCTION'"
        ) from None
    finally:
        if is_test:
            cloudpickle.unregister_pickle_by_value(module)
