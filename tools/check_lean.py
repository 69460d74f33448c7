"""Have Lean accept the exports, and reject one whose statement was changed.

    python tools/check_lean.py [PATH/TO/lean]

Most of Lean's time goes to the fixed text, so exports that have the same are checked in one file.
"""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from proofs_checks.certificates.lean.file import VERSION
from tests.proofs_checks.certificates import for_lean, theorems

LEAN = sys.argv[1] if sys.argv[1:] else "lean"
AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
PARTS = re.compile(
    r"(.*## The statement -/)(.*)(/-! END OF.*## The proof -/)(.*?)(\nend\n.*)", re.S
)


def exports() -> dict[str, str]:
    stated = {name: getattr(theorems, f"true_{name}") for name in for_lean.THEOREMS}
    stated |= {name.replace(".", "_"): name for name in for_lean.CATALOGUE}
    stated |= {f"variant{k}": each for k, each in enumerate(for_lean.VARIANTS)}
    certificates = {name: for_lean.certificate_of(each) for name, each in stated.items()}
    certificates["with_a_lemma"] = for_lean.with_a_lemma()
    return {name: certificate.to_lean() for name, certificate in certificates.items()}


def together(texts: dict[str, str]) -> list[str]:
    """For each fixed text one file, in which each export has a namespace."""
    groups: dict[tuple[str, str, str], list[tuple[str, str]]] = {}
    for name, text in texts.items():
        head, statement, lemmas, proof, tail = PARTS.fullmatch(text).groups()
        tail, claims = tail.split("end Partlab\n")
        shown = claims.replace("Partlab.claim", f"Partlab.{name}.claim")
        own = f"\nnamespace {name}{statement}{proof}\nend {name}\n"
        groups.setdefault((head, lemmas, tail), []).append((own, shown))
    return [
        "".join([head, lemmas, *(x for x, _ in each), tail, "end Partlab", *(x for _, x in each)])
        for (head, lemmas, tail), each in groups.items()
    ]


def run_lean(text: str) -> subprocess.CompletedProcess[str]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "Export.lean")).write_text(text, encoding="utf-8")
        return subprocess.run([LEAN, file], capture_output=True, encoding="utf-8", timeout=600)


def is_accepted(text: str, run: subprocess.CompletedProcess[str]) -> bool:
    """Lean says nothing but that each claim rests on its own three axioms."""
    listed = re.findall(r"'\S+' depends on axioms: \[([^]]*)\]\n", run.stdout)
    is_quiet = not run.returncode and not re.search("warning|error", run.stdout)
    used = {axiom.strip() for each in listed for axiom in each.split(",")}
    return is_quiet and len(listed) == text.count("#print axioms") and used <= AXIOMS


def main() -> None:
    version = subprocess.run([LEAN, "--version"], capture_output=True, text=True).stdout
    if f"version {VERSION}," not in version:
        sys.exit(f"The exports are for Lean {VERSION}, and this is {version}")
    texts = exports()
    head, statement, *rest = PARTS.fullmatch(texts["jaccard_metric"]).groups()
    changed = "".join([head, statement.replace("p r ≤", "p r <"), *rest])
    files = [*sorted(together(texts), key=len, reverse=True), changed]
    with ThreadPoolExecutor(2) as pool:
        *runs, rejection = pool.map(run_lean, files)
    for text, run in zip(files, runs, strict=False):
        if not is_accepted(text, run):
            sys.exit(f"Lean did not accept an export:\n{run.stdout[:5000]}{run.stderr}")
    if not rejection.returncode or "sorryAx" not in rejection.stdout:
        sys.exit("Lean did not reject a strict triangle inequality for Jaccard's distance.")
    print(f"Lean accepted {len(texts)} exports, and rejected one whose statement was changed.")


if __name__ == "__main__":
    main()
