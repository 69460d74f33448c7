from exact import Partition, entropy
from proofs_checks import check, check_properties, prove
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.wording.lines import Line
from proofs_checks.results.typesetting import latex_line, markdown_line
from tests.html_cells import cells


def few_blocks(p: Partition) -> bool:
    """<i>Few</i> blocks cost $1 or $2."""
    return len(p.blocks) < 3


def test_a_verdict_and_its_witness():
    verdict = check(few_blocks)
    facts = dict(cells(verdict))
    assert facts["statement"] == few_blocks.__doc__
    assert facts["verdict"] == "refuted at n = 3"
    assert "<i>" not in verdict._repr_html_()
    assert "1|2|3" in dict(cells(verdict.witness))["witness"]


def test_properties():
    assert ["symmetric", "holds to n = 3", ""] in cells(check_properties("rand", n=3, prove=False))


def test_a_theorem_shows_its_proof_as_mathematics_and_its_statement_as_text():
    def finer(p: Partition, q: Partition) -> bool:
        """<i>Finer</i> costs $1 or $2."""
        return entropy(p) <= entropy(p & q)

    verdict = prove(finer, n=2)
    shown = verdict._repr_markdown_()
    assert verdict._repr_html_() is None and check(finer, n=2)._repr_markdown_() is None
    assert r"&lt;/i&gt; costs <span>\$</span>1" in shown
    assert shown.endswith(verdict.proof._repr_markdown_())
    assert r"$H(p) \le H({p\wedge q})$" in shown
    assert r"$H(p) \le H({p\wedge q})$" in verdict.proof.to_latex()


def test_a_long_formula_can_be_broken_but_not_in_an_exponent():
    line = Line((parse(" + ".join(["2**(blocks(p) - 1)"] * 9)),))
    pieces = markdown_line(line).strip("$").split("$ ${}")
    assert len(pieces) == 3 and all(x.count("{") == x.count("}") for x in pieces)
    assert f"${' '.join(pieces)}$" == latex_line(line)
