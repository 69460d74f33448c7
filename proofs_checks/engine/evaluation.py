"""Running predicates on cases: one case, one task, or a replay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from numbers import Rational
from traceback import walk_tb
from typing import Any

import numpy as np

from exact import UndecidedError, UndefinedError
from exact.authorship import author
from exact.table.counts import is_symbolic
from exact.watching.callees import is_users
from exact.watching.watch import Stop, forget
from proofs_checks.claims.domains import Case, Task
from proofs_checks.claims.evidence import Skipped, recording
from proofs_checks.claims.parameters import has_no_range
from proofs_checks.claims.pickling import is_users_own
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.skipping import NO_SKIP, is_about_the_case
from proofs_checks.engine.watching.explanation import Explanation
from proofs_checks.engine.watching.watch import Site, Watch
from proofs_checks.results.value_text import value_text
from proofs_checks.results.witness import Witness

Arguments = Mapping[str, Any]

WATCHED_CASES = 8
_SKIPPED = object()


class NoOutcome(Exception):
    """The predicate gave neither true nor false, or cannot be trusted. The text says why."""


@dataclass
class Tally:
    """What one claim did on a piece of work, as plain numbers that can travel and be stored."""

    cases: int = 0
    skipped: int = 0
    failed: bool = False
    """If so, the last case counted is a counterexample."""
    problem: str = ""
    seconds: float = 0

    @property
    def is_final(self) -> bool:
        """Whether no later case can change the verdict."""
        return self.failed or bool(self.problem)


def outcome(claim: Claim, arguments: Arguments, watch: Watch | None = None) -> bool | None:
    """The predicate's truth value on one case, or None if the case is skipped."""
    leading, by_name = claim.split(arguments)
    watch = watch or _watch_for(claim)
    try:
        if watch:
            watch.machine_integers = claim.machine_integers
            result = watch.call(claim.predicate, *leading.values(), **by_name)
        else:
            result = claim.predicate(*leading.values(), **by_name)
    except Skipped:
        result = _SKIPPED
    except Stop as stop:
        raise NoOutcome(f"{stop}{_where(arguments)}") from None
    except UndefinedError as error:
        case = [value for name, value in arguments.items() if name not in claim.over]
        # An analysis of a measure chooses partitions itself, and asks only where it is defined.
        if not (author(claim.predicate) == "partlab" or is_about_the_case(error, case)):
            raise NoOutcome(f"{error}{_line(error)}{_where(arguments)}; {NO_SKIP}") from error
        result = _SKIPPED
    except UndecidedError as error:
        raise NoOutcome(f"{error}{_line(error)}{_where(arguments)}") from error
    except (Exception, SystemExit) as error:
        raise NoOutcome(_failure(claim, error, arguments)) from error
    if watch and watch.objection:
        raise NoOutcome(f"{watch.objection}{_where(arguments)}")
    if watch and watch.open_equation and result is not False:
        depends = "is no identity, and was tried at only one value of its symbols"
        raise NoOutcome(f"{watch.open_equation} {depends}{_where(arguments)}")
    if result is True or result is False:
        return result
    if result is _SKIPPED:
        return None
    if isinstance(result, np.bool_) or (is_symbolic(result) and result in (True, False)):
        return bool(result)
    shown = value_text(result) if isinstance(result, Rational) else repr(result)
    code = getattr(claim.predicate, "__code__", None)
    line = f", {Site.of(code).place}" if code and is_users(claim.predicate) else ""
    raise NoOutcome(f"the predicate returned {shown}, not True or False{line}{_where(arguments)}")


def run_task(claims: Sequence[Claim], n: int, task: Task) -> list[Tally]:
    """Run claims that share a domain on the cases of one task, which are enumerated once."""
    tallies = [Tally() for _ in claims]
    running = [
        (claim, tally, _watch_for(claim), *_layout(claim))
        for claim, tally in zip(claims, tallies, strict=True)
    ]
    for case in claims[0].domain.cases(n, task):
        for claim, tally, watch, names, choices in running:
            for values in choices:
                if run_one(claim, dict(zip(names, case + values, strict=True)), tally, watch):
                    running = [run for run in running if run[1] is not tally]
                    break
        if not running:
            break
    return tallies


def replay(claim: Claim, arguments: Arguments) -> Witness:
    """Run a counterexample again, with nothing remembered, and record the values that show it."""
    forget()
    watch = Explanation(claim.predicate, arguments)
    with recording() as evidence:
        if outcome(claim, arguments, watch) is not False:
            raise NoOutcome(f"the predicate failed once, but not when replayed{_where(arguments)}")
    point = {str(k): v for k, v in watch.symbols.point.items()} if watch.symbols else {}
    evidence.values = point | (evidence.values or watch.values())
    return Witness.of(claim, arguments, evidence)


def arguments_of(claim: Claim, case: Case) -> Iterator[Arguments]:
    """The predicate's arguments for a case, once for each choice of the values in `over`."""
    names, choices = _layout(claim)
    for values in choices:
        yield dict(zip(names, case + values, strict=True))


def run_one(claim: Claim, arguments: Arguments, tally: Tally, watch: Watch | None = None) -> bool:
    """Add one call of the predicate to the tally, and tell whether that makes it final."""
    # Reading sees no float that is computed from constants alone. The first cases do.
    if tally.cases < WATCHED_CASES and watch is None and not claim.is_built_in:
        watch = Watch()
    try:
        result = outcome(claim, arguments, watch)
    except NoOutcome as problem:
        tally.problem = str(problem)
        return True
    if result is None:
        tally.skipped += 1
        return False
    tally.cases += 1
    tally.failed = not result
    return tally.failed


def _watch_for(claim: Claim) -> Watch | None:
    """A claim that was read needs none, and the catalogue's have had their tests."""
    return Watch() if claim.read_as is None and not claim.is_built_in else None


@lru_cache(maxsize=1024)
def _layout(claim: Claim) -> tuple[list[str], list[Case]]:
    return [*claim.ranging, *claim.over], list(product(*claim.over.values()))


def _failure(claim: Claim, error: BaseException, arguments: Arguments) -> str:
    if fault := has_no_range(claim):
        return fault
    raised = f"the predicate raised {type(error).__name__}" + (f": {error}" if str(error) else "")
    advice = "; to refute a claim, return False" if isinstance(error, AssertionError) else ""
    return f"{raised}{_line(error)}{_where(arguments)}{advice}"


def _line(error: BaseException) -> str:
    """The last line of the user's own that an error passed through."""
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if is_users_own(frame.f_code):
            return f", {Site.of(frame.f_code, line).place}"
    return ""


def _where(arguments: Arguments) -> str:
    shown = ", ".join(f"{name} = {value_text(value)}" for name, value in arguments.items())
    return f", at {shown}" if shown else ""
