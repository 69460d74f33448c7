"""A printed proof: its notation means what its terms do, and it reads as a paper's."""

import random
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import and_

import pytest

from exact import Partition, entropy
from exact import variation_of_information as vi
from exact.terms import Term, number
from proofs_checks import assume, claim
from proofs_checks.catalogue import catalogue
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.wording.formulas import signs_by_form
from proofs_checks.certificates.wording.lines import Line, length, shortened
from proofs_checks.certificates.wording.notation import text_of
from proofs_checks.certificates.wording.theorem import proof_lines
from proofs_checks.proving import _attempt
from proofs_checks.results.proof import Proof
from proofs_checks.results.typesetting import latex_line
from tests.proofs_checks.certificates.printed import faults_in
from tests.proofs_checks.certificates.test_theorems import document_of

VALUES = {"x": Fraction(3, 7), "y": Fraction(-5, 2), "n": Fraction(11), "F": lambda x: x + 2}


def printed(name):
    return [line.text for line in proof_lines(document_of(name))]


def arithmetic(rng, depth):
    if not depth:
        return rng.choice(
            [*map(parse, ["x", "y", "n", "-x", "2", "-1", "3"]), number(Fraction(-2, 3))]
        )
    op = rng.choice(["add", "add", "mul", "mul", "div", "pow", "exp"])
    x, y, z = (arithmetic(rng, rng.randrange(depth)) for _ in range(3))
    exponent = parse(rng.choice(["2", "3", "-2", "n - 9", "n"]))
    return Term(op, *{"add": (x, y, z), "pow": (x, exponent), "exp": (x,)}.get(op, (x, y)))


def as_python(text):
    """Read text or LaTeX as a person does, but for x/yz, which people read in two ways."""
    text = text.replace(r"\mathrm{exp}", "F").replace("exp", "F")
    text = re.sub(r"\\displaystyle|\\Big[lr]", "", text)
    while (
        plainer := re.sub(
            r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(?<!\\frac)(\^)\{([^{}]*)\}", _unbraced, text
        )
    ) != text:
        text = plainer
    text = re.sub("[²³⁴]", lambda k: f"^{'⁰¹²³⁴'.index(k[0])}", text)
    text = re.sub(r"\\cdot|·", "*", text).replace("−", "-").replace("^", "**")
    text = re.sub(r"(?<=[\dxyn)])(?=[xynF(])", "*", text.strip("$").replace(" ", ""))
    return re.sub(r"\d+", r"Fraction(\g<0>)", text)


def _unbraced(match):
    return f"^({match[4]})" if match[3] else f"(({match[1]})/({match[2]}))"


def test_the_notation_has_the_value_of_its_term():
    rng, names = random.Random(24), VALUES | {"Fraction": Fraction}
    for term in (arithmetic(rng, 4) for _ in range(600)):
        try:
            value = eval(as_python(term.text.replace("**", "^")), names)
        except ZeroDivisionError:
            continue
        for text in text_of(term), latex_line(Line((term,))):
            assert eval(as_python(text), names) == value, (term, text)


@pytest.mark.parametrize(
    "formula, text, latex",
    [
        ("n1_2**2 > my_x", "n₁,₂² > my_x", r"n_{1,2}^{2} > \mathrm{my\_x}"),
        ("not refines((p | q) & r, p)", "(p∨q)∧r ≰ p", r"{({p\vee q})\wedge r} \not\le p"),
        ("(n + 1)**(1/2)/x/y", "√(n + 1)/(xy)", r"\displaystyle \frac{\sqrt{n+1}}{xy}"),
        (
            "x < y and y <= n and n > 1",
            "x < y ≤ n and n > 1",
            r"x < y \le n \mathrel{\mbox{and}} n > 1",
        ),
        (
            "-least(member_i, -blocks(member_i))",
            "max[i] blocks(Πᵢ)",
            r"\max_{i} \mathrm{blocks}(\Pi_{i})",
        ),
        ("over_blocks(p, size) - 1", "(Σ[α∈p] |α|) − 1", r"(\sum_{\alpha\in p} |\alpha|) - 1"),
        ("x**1*n__", "x·n′′", r"x\cdot n{}'{}'"),
    ],
)
def test_notation(formula, text, latex):
    assert (text_of(parse(formula)), latex_line(Line((parse(formula),)))) == (text, f"${latex}$")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    names = "warrens_chain", "hubert_arabie_formula", "sqrt_dice_metric", "boorman_lattice_moves"
    proofs = (Proof(tuple(proof_lines(document_of(f"true_{x}")))).to_latex() for x in names)
    source = "\n".join([r"\documentclass{article}\begin{document}", *proofs, r"\end{document}"])
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in run.stdout and "(U+" not in source


def test_a_proof_on_a_list_of_members_is_true_line_by_line():
    def spread(ps: list[Partition], q: Partition):
        return sum(vi(s, t) for s, t in combinations(ps, 2)) <= len(ps) * sum(vi(s, q) for s in ps)

    def below_all(ps: list[Partition], q: Partition):
        assume(all(q <= s for s in ps))
        return max(entropy(s) for s in ps) <= entropy(q)

    def subadditive(ps: list[Partition]):
        return entropy(reduce(and_, ps)) <= sum(entropy(s) for s in ps)

    for statement in spread, below_all, subadditive:
        faults, evaluated = faults_in(_attempt(claim(statement), 3).document)
        assert not faults and evaluated > 1


def test_two_partitions_have_four_pair_counts():
    lines = printed("true_ari_below_rand")
    assert lines[1] == "  ARI(p, q) ≤ Rand(p, q)"
    assert lines[2].startswith(
        "where ARI(p, q) = 2(ad − bc)/((a + b)(b + d) + (a + c)(c + d)), or 1"
    )
    _, degenerate, main = lines[lines.index("Proof.") :]
    assert "n = 1" in degenerate and "= (b + c)((a + b)(a + c) + (b + d)(c + d))/" in main


def test_no_denominator_is_dropped():
    assert "2·N(p∨q, ¬p, ¬q)/n² ≥ 0" in printed("true_ellerman_subadditive")[-1]
    assert any("/(H(p∧q)·H(p∧r)·H(q∧r)) ≥ 0" in line for line in printed("true_rajski_metric"))


def test_an_identity_shows_its_algebra():
    middle = "= (H(p) + H(q) − H(p∧q)) + (H(p∧q) + H(r) − H(p∧q∧r)) ="
    assert middle in printed("true_kraskov_grouping")[-1]


def test_a_long_expansion_is_described():
    lines = proof_lines(document_of("true_jaccard_metric"))
    assert f"all {len(lines[-1].described[1])} coefficients are non-negative" in lines[-1].text


def test_a_false_line_would_be_found():
    document = document_of("true_jaccard_metric")
    *lines, note = proof_lines(document)
    name, summands = note.described
    assert faults_in(document, [*lines, replace(note, described=(name, summands[::2]))])[0]


def test_a_long_proof_loses_its_small_cases_first():
    def case(name, count):
        return [Line((f"Case {name}.",)), *[Line((name * 200,), depth=1)] * count]

    lines = shortened([*case("a", 9), *case("b", 2)], 2000)
    assert length(lines) <= 2000 and lines[:10] == case("a", 9)
    assert lines[-1].text == "  The certificate has the rest of this part."
    assert length(shortened([Line(("c" * 200,))] * 50, 2000)) in range(1800, 2001)


def catalogued(id):
    return [line.text.strip() for line in proof_lines(_attempt(catalogue()[id], 0).document)]


def test_a_statement_has_no_guards_and_each_claim_its_weight():
    lines = catalogued("paths.prop10.corrected")
    assert lines[3:5] == [
        "Claim 2. Let the weight f′ be symmetric, strictly order-preserving and submodular.",
        "δ(p, p∧q; f′) + δ(p∧q, q; f′) = δ(p, q; f′) or "
        "δ(p, p∨q; f′) + δ(p∨q, q; f′) = δ(p, q; f′)",
    ]
    assert "f(R) > f(Q)  [weight strict]" in lines
    assert not [line for line in lines if line.startswith("Case") or "f(p) ≥" in line]


def test_a_case_that_is_left_out_is_a_condition():
    lines = catalogued("unifying.centred.corrected")
    assert lines[2] == "if 2 ≤ n:" and lines[3].startswith("E[2·pairs(a∧τ(b))/(n(n − 1))] = ")
    assert not [line for line in lines if line.startswith("Case") or "|α|)" in line]


def test_a_case_that_plainly_cannot_occur_is_not_told():
    lines = catalogued("unifying.renyi_limit.estimators")
    assert not [line for line in lines if "Case" in line or " or " in line]


@pytest.mark.parametrize(
    "formula, signs",
    [
        ("n + 2*pairs(p)", {1}),
        ("pairs(p) + entropy(p)", {0, 1}),
        ("-over_blocks(p, size**2)/n**2", {-1}),
        ("over_blocks(p, size - 1)", {-1, 0, 1}),
        ("n - blocks(p)", {-1, 0, 1}),
        ("root(x, 3)", {-1, 0, 1}),
    ],
)
def test_signs_by_form(formula, signs):
    assert signs_by_form(parse(formula)) == signs


def test_a_copy_is_named():
    assert any("let ζ₁ be a copy of " in line for line in printed("true_zhang_yeung"))
