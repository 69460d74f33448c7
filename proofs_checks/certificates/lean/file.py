"""The whole file: definitions, the statement, lemmas, the proof, and the axioms that it uses."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

from exact.terms import TRUE, Term, rule
from proofs_checks.certificates.checker.definitions import Expanding, measures_of
from proofs_checks.certificates.checker.every_n import formulas_of, tasks_of
from proofs_checks.certificates.checker.knowledge import NoValue, Undecided
from proofs_checks.certificates.lean.notation import NoExport, Notation, grouped, laid_out, name_for
from proofs_checks.certificates.lean.signs import Sheet
from proofs_checks.certificates.lean.steps import Lemma, Proof
from proofs_checks.certificates.measure_names import SHORT_NAMES

VERSION = "4.33.0"
_TOPICS = {
    "arithmetic": "",
    "partitions": "",
    "blocks": r"blocks|over[A-Z]\w+|entropy|distance|Symmetric",
    "functions": "log|sqrt|entropy",
    "entropy": "entropy",
    "weights": "distance|Symmetric",
}
"""The files of fixed text, and the words that call for each."""
_BEYOND_RATIONALS = "log|sqrt|entropy|Symmetric"
_UNDERSTOOD = {"partitions", "counts", "reals", "weights", "definitions", "hypothesis", "claims"}
_HEAD = f"""\
/-! Written by partlab for Lean {VERSION}. It needs no library: run `lean` on this file.

To know what is proved, read as far as END OF THE STATEMENT. Lean checks all that follows. -/

set_option autoImplicit false
set_option linter.all false
set_option linter.unusedSectionVars false
set_option linter.unusedVariables false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
noncomputable section
namespace Partlab
open Classical
section
"""


class _Expanding(Expanding):
    @rule("apply")
    def _grouped_measure(self, term: Term) -> Term:
        return grouped(self._measure(term))


class _Parts:
    """The statements and the proofs of a certificate and of its lemmas."""

    def __init__(self) -> None:
        self.sheet = Sheet()
        self.proofs: list[str] = []

    def add(self, document: Any, prefix: str = "") -> tuple[str, list[Lemma]]:
        """Add the proofs, and give the statement and its claims."""
        lemmas = []
        for place, used in enumerate(document.get("lemmas", []), 1):
            at = len(self.proofs)
            text, earlier = self.add(used, f"{prefix}Lemma{place}.")
            self.proofs.insert(at, text)
            lemmas += earlier
        statement = document["statement"]
        if unknown := statement.keys() - _UNDERSTOOD:
            raise NoExport(f"a statement with `{min(unknown)}`")
        measures, written = measures_of(statement), _notation(statement, prefix)
        binders, introduced = _binders(statement)
        hypothesis, claims = formulas_of(statement, keep_measures=True)
        texts, proved, expanded = [], [], _Expanding(measures)
        for name, (parameters, body) in measures.items():
            inner = Notation({**written.names, **{x.text: name_for(x.text) for x in parameters}})
            head = f"abbrev {written.names[name]} ({inner.arguments(*parameters)} : Partition n)"
            texts.append(f"{head} : Number :=\n{laid_out(inner(body))}")
        tasks = zip(claims, tasks_of(statement), document["proofs"], strict=True)
        for place, (claim, task, steps) in enumerate(tasks, 1):
            suffix = place if claims[1:] else ""
            lemma = Lemma(f"{prefix}claim{suffix}", statement, *map(expanded, (hypothesis, claim)))
            given = [] if hypothesis is TRUE else [f"{written(hypothesis, 26)} →"]
            lines = "\n".join(map(laid_out, [*binders, *given, written(claim, 26)]))
            texts.append(f"def {prefix}Claim{suffix} : Prop :=\n{lines}")
            proof, goal = Proof(self.sheet, task.case, written), lemma.claim
            proof.lemmas = lemmas
            start = [f"intro {introduced}", "have : NeZero n := ⟨Nat.ne_of_gt positive⟩"]
            if given:
                goal = Term("or", Term("not", lemma.hypothesis), goal)
                start.append("refine implies ?_")
            tactics = indent("\n".join([*start, proof.whole_proof(goal, steps)]), "  ")
            self.proofs.append(f"theorem {lemma.name} : {prefix}Claim{suffix} := by\n{tactics}")
            proved.append(lemma)
        return "\n\n".join(texts), proved


def lean_file(document: Any) -> str:
    """The text for a certificate that the checker has accepted. Raises NoExport."""
    parts = _Parts()
    try:
        statement, claims = parts.add(document)
    except (Undecided, NoValue, RecursionError):
        raise NoExport("a case of this proof") from None
    proofs = "\n\n".join(parts.proofs)
    used = set(re.findall(r"\be\d+\b", proofs))
    formulas = [
        f"noncomputable def {x} : Ex := {text}"
        for text, x in parts.sheet.formulas.items()
        if x in used
    ]

    def calls_for(words: str) -> bool:
        return not words or bool(re.search(rf"(?<![\w'])(?:{words})(?![\w'])", statement + proofs))

    topics = [
        _fixed(name).split("-- LEMMAS\n") for name, words in _TOPICS.items() if calls_for(words)
    ]
    is_real = calls_for(_BEYOND_RATIONALS) or bool(document["statement"].get("reals"))
    proved = ["reals_exist"] * is_real + [claim.name for claim in claims]
    sections = [
        _HEAD,
        _fixed("reals" if is_real else "rationals"),
        *(definitions for definitions, _ in topics),
        "/-! ## The statement -/",
        statement,
        "/-! END OF THE STATEMENT -/",
        *(lemmas for _, lemmas in topics),
        "/-! ## The proof -/",
        "\n".join(formulas),
        proofs,
        "end",
        _fixed("construction") if is_real else "",
        "end Partlab",
        "\n".join(f"#print axioms Partlab.{name}" for name in proved),
    ]
    return "\n\n".join(text.strip() for text in sections if text.strip()) + "\n"


def _fixed(name: str) -> str:
    return Path(__file__).with_name(f"{name}.lean").read_text(encoding="utf-8")


def _notation(statement: Any, prefix: str) -> Notation:
    variables = [*statement["partitions"], *statement.get("reals", []), *statement["weights"]]
    names = {x: name_for(x) for x in variables}
    names |= {x: f"({name_for(x)} : Number)" for x in statement["counts"]}
    for x in measures_of(statement):
        # A measure of one letter could be hidden by a variable.
        own = name_for(f"{x}_" if len(x) == 1 else x)
        names[x] = prefix + (x if x in SHORT_NAMES.values() else own)
    return Notation(names)


def _binders(statement: Any) -> tuple[list[str], str]:
    """What the claims range over, a line for each kind, and the names that a proof gives them."""
    lines, names = ["∀ n : Nat, n ≥ 1 →"], ["n", "positive"]
    for key, kind in {"partitions": "Partition n", "counts": "Nat", "reals": "Number"}.items():
        if variables := list(map(name_for, statement.get(key, []))):
            lines[0] += f" ∀ {' '.join(variables)} : {kind},"
            names += variables
    for name, kinds in statement["weights"].items():
        f = name_for(name)
        laws = "".join(f" {kind.title()} {f} →" for kind in ("symmetric", *kinds))
        lines.append(f"∀ {f} : Partition n → Number,{laws}")
        names += [f, "_", f"{f}_rise", f"{f}_excess"]
    return lines, " ".join(names)
