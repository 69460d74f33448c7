"""The field's theorems: how many partlab, z3, cvc5 and PSITIP each prove, and in what CPU time.

    python -m benchmarks.theorems [SECONDS]

partlab starts from the Python claim, and its time includes the check of its certificate. The others
know no partitions. They get partlab's reading of the claim, if that speaks only of the pairs and
entropies of meets and joins, with the cone of pair counts or Shannon's; and SECONDS each, 5 unless
given. PSITIP gets the linear ones, and the copy lemma if Shannon's inequalities do not do.
One that is not installed is left out.
"""

import operator
import resource
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations
from math import prod
from multiprocessing import get_context
from statistics import median
from time import process_time
from typing import Any

from more_itertools import powerset

from exact.terms import Fold, Term, Unsupported, rule, substitute, var, walk
from proofs_checks import claim
from proofs_checks.certificates.checker.every_n import formulas_of
from proofs_checks.certificates.theorems import Theorem
from proofs_checks.claims.statements import Claim
from proofs_checks.proving import DEFAULT_EFFORT, _attempt
from tests.proofs_checks.certificates import theorems

COMPARISONS = {name: getattr(operator, name) for name in ("lt", "le", "eq", "ne", "ge", "gt")}


def met(term: Term) -> frozenset[str]:
    """The variables of which a partition is the meet."""
    if term.op not in ("var", "meet"):
        raise Unsupported("a peer", term)
    return (
        frozenset([term.args[0]]) if term.op == "var" else frozenset().union(*map(met, term.args))
    )


class Linear(Fold[Any]):
    """What every peer can state, given its `entropy` or `pairs` of a meet."""

    of_meet: Callable[[str, frozenset[str]], Any]
    theory = "entropy"

    @rule("add")
    def _sum(self, term: Term) -> Any:
        return reduce(operator.add, map(self, term.args))

    @rule(*COMPARISONS)
    def _comparison(self, term: Term) -> Any:
        return COMPARISONS[term.op](*map(self, term.args))

    @rule("entropy", "pairs")
    def _function(self, term: Term) -> Any:
        return self.of_meet(term.op, met(term.args[0]))


class Smt(Linear):
    """A formula for z3 or cvc5, and the `known` facts about its variables."""

    def __init__(self, smt: Any, names: list[str], goal: Term) -> None:
        super().__init__()
        self.smt, self.n, self.known = smt, smt.Real("n"), []
        sets = [frozenset(each) for each in powerset(names)]
        self.h = {s: smt.Real(f"h_{'_'.join(sorted(s))}") for s in sets}
        self.joined = {s: smt.Real(f"x_{'_'.join(sorted(s))}") for s in sets}
        ops = {part.op for part in walk(goal)}
        if "n" in ops:
            self.known += [smt.Or(self.n == 1, self.n >= 2)]
        if "pairs" in ops:
            self.theory = "pairs"
            self.known += [count >= 0 for count in self.joined.values()]
            self.known += [2 * sum(self.joined.values()) == self.n * (self.n - 1)] * ("n" in ops)
        if "entropy" in ops or "pairs" not in ops:
            h, everything = self.h, sets[-1]
            self.known += [h[sets[0]] == 0, *(h[everything] >= h[everything - {x}] for x in names)]
            for x, y in combinations(names, 2):
                rests = (s for s in sets if s.isdisjoint([x, y]))
                self.known += [h[s | {x}] + h[s | {y}] >= h[s | {x, y}] + h[s] for s in rests]

    def of_meet(self, op: str, names: frozenset[str]) -> Any:  # type: ignore[override]
        if op == "entropy":
            return self.h[names]
        return sum(count for joiners, count in self.joined.items() if names <= joiners)

    @rule("const", "n", "real", "true", "false")
    def _leaf(self, term: Term) -> Any:
        if term.op == "const":
            return self.smt.RealVal(str(term.args[0]))
        if term.op in ("true", "false"):
            return self.smt.BoolVal(term.op == "true")
        return self.n if term.op == "n" else self.smt.Real(term.args[0])

    @rule("mul", "div", "min", "max", "and", "or", "not", "if")
    def _operation(self, term: Term) -> Any:
        smt = self.smt
        return {
            "mul": operator.mul,
            "div": operator.truediv,
            "min": lambda x, y: smt.If(x <= y, x, y),
            "max": lambda x, y: smt.If(x <= y, y, x),
            "and": smt.And,
            "or": smt.Or,
            "not": smt.Not,
            "if": smt.If,
        }[term.op](*map(self, term.args))

    @rule("pow")
    def _power(self, term: Term) -> Any:
        base, exponent = term.args
        if exponent.text in ("1/2", "(1/2)"):
            root, square = self.smt.Real(f"root{len(self.known)}"), self(base)
            self.known.append(
                self.smt.Or(square < 0, self.smt.And(root >= 0, root * root == square))
            )
            return root
        if exponent.op != "const" or Fraction(exponent.args[0]).denominator > 1:
            return self.otherwise(term)
        return prod([self(base)] * int(exponent.args[0]))

    @rule("refines", "same")
    def _order(self, term: Term) -> Any:
        sides = list(map(met, term.args))
        both = self.of_meet(self.theory, sides[0] | sides[1])
        lower = sides if term.op == "same" else sides[:1]
        return self.smt.And(*(self.of_meet(self.theory, side) == both for side in lower), True)


class Information(Linear):
    """A region or an expression of PSITIP."""

    def __init__(self, psitip: Any, names: list[str]) -> None:
        super().__init__()
        self.psitip, self.variables = psitip, {name: psitip.rv(name) for name in names}

    def of_meet(self, op: str, names: frozenset[str]) -> Any:  # type: ignore[override]
        if op != "entropy":
            raise Unsupported("PSITIP", Term("n"))
        return self.psitip.H(reduce(operator.add, (self.variables[x] for x in sorted(names))))

    @rule("const")
    def _constant(self, term: Term) -> Any:
        return float(term.args[0])

    @rule("mul")
    def _multiple(self, term: Term) -> Any:
        if all(part.op != "const" for part in term.args):
            return self.otherwise(term)
        return self(term.args[0]) * self(term.args[1])

    @rule("and", "true")
    def _all(self, term: Term) -> Any:
        return reduce(operator.and_, map(self, term.args), self.psitip.universe())

    @rule("refines", "same")
    def _order(self, term: Term) -> Any:
        first, second = map(met, term.args)
        sides = [first] if term.op == "refines" else [first, second]
        both = self.of_meet("entropy", first | second)
        return reduce(operator.and_, (self.of_meet("entropy", side) == both for side in sides))


def by_smt(module: Any, names: list[str], hypothesis: Term, goal: Term) -> Callable[[], bool]:
    formulas = Smt(module, names, Term("and", hypothesis, goal))
    negation = [formulas(hypothesis), module.Not(formulas(goal)), *formulas.known]
    solver = module.Solver() if module.__name__ == "z3" else module.SolverFor("QF_NRA")
    solver.add(*negation)
    return lambda: str(solver.check()) == "unsat"


def by_psitip(module: Any, names: list[str], hypothesis: Term, goal: Term) -> Callable[[], bool]:
    module.PsiOpts.setting(solver="scipy")
    given, wanted = map(Information(module, names), (hypothesis, goal))
    return lambda: bool(given.implies(wanted) or (given & module.copylem()).implies(wanted))


PEERS = {"z3": ("z3", by_smt), "cvc5": ("cvc5.pythonic", by_smt), "psitip": ("psitip", by_psitip)}


def race(peer: str, statement: dict[str, Any], seconds: int) -> float | str:
    """A peer's time, or why it has none. It has a process of its own, as it may never stop."""
    name, prepare = PEERS[peer]
    hypothesis, claims = formulas_of(statement)
    goal, names = Term("and", *claims), list(statement["partitions"])
    for join in [part for part in walk(goal) if part.op == "join"]:
        # A join is stated as one more partition, above its parts.
        names.append(f"join{len(names)}")
        hypothesis = Term("and", hypothesis, *(Term("refines", x, join) for x in join.args))
        hypothesis, goal = (substitute(x, {join: var(names[-1])}) for x in (hypothesis, goal))
    module, forking = import_module(name), get_context("fork")
    answer = forking.Value("d", -1)
    try:
        decide = prepare(module, names, hypothesis, goal)
    except Unsupported:
        return ""

    def run() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        start = process_time()
        answer.value = process_time() - start if decide() else -2

    (process := forking.Process(target=run)).start()
    process.join()
    return {-1: f"over {seconds}", -2: "no"}.get(answer.value, answer.value)


def main(seconds: int = 5) -> None:
    """Print a row for each theorem, and the totals."""
    peers = [peer for peer in PEERS if find_spec(peer)]
    stated = {name: x for name, x in vars(theorems).items() if name.startswith("true_")}
    claims = {name: x if isinstance(x, Claim) else claim(x) for name, x in stated.items()}
    _attempt(claims["true_mirkin_metric"], 1)  # Imports are not timed, for anyone.
    print("| Theorem | partlab |", *(f"{peer} |" for peer in peers))
    print("|---" * (2 + len(peers)) + "|")
    rows = []
    for name, each in claims.items():
        start, found = process_time(), _attempt(each, DEFAULT_EFFORT)
        row: list[float | str] = ["no", *[""] * len(peers)]
        if isinstance(found, Theorem):
            row = [process_time() - start]
            row += [race(peer, found.document["statement"], seconds) for peer in peers]
        rows.append(row)
        cells = (x if isinstance(x, str) else f"{x:.3f}" for x in row)
        print(f"| {name.removeprefix('true_')} |", " | ".join(cells), "|", flush=True)
    for place, tool in enumerate(["partlab", *peers]):
        won = [row for row in rows if isinstance(row[place], float)]
        own, ours = (median(float(row[k]) for row in won) for k in (place, 0))
        print(
            f"{tool} proves {len(won)} of the {sum(row[place] != '' for row in rows)} that it is "
            f"given, in a median of {own:.3f} s; partlab takes {ours:.3f} s on those"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
