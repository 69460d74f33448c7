"""`partlab verify`."""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
from more_itertools import consume, flatten

from exact.files.writing import check_destination, write_whole
from partlab.cli import INTERRUPTED
from partlab.cli.execution import execution_options, is_local
from partlab.cli.overview import overview, parts, print_summary
from partlab.cli.report import print_report
from partlab.cli.searching import cut_short, in_parts, run_proofs, run_search
from partlab.cli.terminal import echo, echo_json, echo_lines, json_option
from proofs_checks.catalogue import catalogue, select
from proofs_checks.catalogue.errata import example_of
from proofs_checks.certificates import NoExport
from proofs_checks.claims.statements import Claim
from proofs_checks.claims.user_files import is_file_name, load_file
from proofs_checks.engine.sampling import Sample
from proofs_checks.proving import DEFAULT_EFFORT, check_effort, proved_first
from proofs_checks.results.verdict import Verdict
from proofs_checks.results.verdict_tables import verdict_table

MOST_EFFORT = 15


@click.command("verify")
@click.argument("names", nargs=-1, metavar="[ID | PREFIX | FILE.py]...")
@click.option("-n", type=int, help="Check every case up to this many items.")
@click.option("--all", "list_all", is_flag=True, help="List every claim, not just the overview.")
@click.option("--verbose", "-v", is_flag=True, help="List every claim with its remarks and proof.")
@json_option
@click.option("--format", "form", type=click.Choice(["markdown", "latex"]), help="Print a table.")
@click.option("--no-prove", is_flag=True, help="Only enumerate: seek no proof and no larger case.")
@click.option(
    "--effort",
    type=float,
    help="About how many CPU seconds the search of larger cases takes in all.  "
    f"[default: {DEFAULT_EFFORT} a claim, and {MOST_EFFORT} at most; "
    "none in a bare run]",
)
@click.option(
    "--certificates",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each proof for every n to DIR/ID.json.",
)
@click.option(
    "--lean",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each proof that has an export to Lean 4 to DIR/ID.lean.",
)
@click.option("--force", is_flag=True, help="Replace files that are already in DIR.")
@click.option("--random", type=int, metavar="CASES", help="Try random larger cases, and no proof.")
@click.option(
    "--random-n", type=int, help="The largest random size. [default: 3n for your own claims]"
)
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of --random.")
@execution_options
def command(
    names: tuple[str, ...],
    n: int | None,
    list_all: bool,
    verbose: bool,
    as_json: bool,
    form: str | None,
    no_prove: bool,
    effort: float | None,
    certificates: Path | None,
    lean: Path | None,
    force: bool,
    random: int | None,
    random_n: int | None,
    seed: int,
    **options: Any,
) -> int:
    """Prove the papers' claims or your own, or refute them with a smallest witness."""
    if as_json and form:
        raise click.UsageError("choose one of --json and --format")
    if random is None and random_n is not None:
        raise click.UsageError("--random-n needs --random")
    if (no_prove or random) and (effort is not None or certificates or lean):
        raise click.UsageError(
            "--lean, --effort and --certificates do not go with --no-prove or --random"
        )
    sample = None if random is None else Sample(random, random_n, seed)
    claims = _claims(names)
    is_usual = not (names or no_prove or sample) and n is effort is None and is_local(options)
    effort = min(DEFAULT_EFFORT * len(claims), MOST_EFFORT) if effort is None else effort
    check_effort(effort)
    files = _proof_files(certificates, "json", claims, force) if certificates else {}
    lean_files = _proof_files(lean, "lean", claims, force) if lean else {}
    is_overview = not (names or list_all or verbose or as_json or form)
    if is_usual:
        with closing(in_parts(_settled, parts(), options["jobs"])) as results:
            coming = flatten(found for _, found in results)
            known = {v.id: v for v in (overview(coming) if is_overview else coming)}
        verdicts = [known.get(claim.id, cut_short(claim)) for claim in claims]
        interrupted = len(known) < len(claims)
    else:
        verdicts, interrupted = run_search(claims, n, options, sample)
        if not (no_prove or sample or interrupted):
            verdicts, interrupted = run_proofs(verdicts, effort)
        if is_overview:
            consume(overview(verdicts))
    if as_json:
        echo_json(list(map(_record, verdicts)))
    elif form:
        echo_lines(verdict_table(verdicts, form).splitlines())
    elif is_overview:
        print_summary(verdicts, interrupted=interrupted)
    else:
        print_report(verdicts, in_full=verbose, interrupted=interrupted)
    proofs = {files[v.id]: v.certificate for v in verdicts if files and v.certificate}
    texts = {path: json.dumps(proof.to_json()) for path, proof in proofs.items()}
    texts |= _exports(verdicts, lean_files) if lean else {}
    write_whole({path: text.encode() for path, text in texts.items()}, force=force)
    return INTERRUPTED if interrupted else int(not all(v.as_expected for v in verdicts))


def _settled(ids: list[str]) -> list[Verdict]:
    return proved_first(select(ids))


def _claims(names: Sequence[str]) -> list[Claim]:
    if not names:
        return list(catalogue().values())
    claims: list[Claim] = []
    for name in dict.fromkeys(names):
        if not (found := load_file(name).claims if is_file_name(name) else select([name])):
            raise ValueError(f"{name} defines no claim: put @claim above each predicate")
        claims += found
    return list(dict.fromkeys(claims))


def _exports(verdicts: Sequence[Verdict], files: dict[str, Path]) -> dict[Path, str]:
    """The text of each Lean file. What has none is told on stderr, apart from any JSON."""
    texts, others = {}, []
    for verdict in verdicts:
        if verdict.certificate:
            try:
                texts[files[verdict.id]] = verdict.certificate.to_lean()
            except NoExport as refusal:
                others.append(f"{verdict.id}: {refusal}.")
    summary = f"Lean files: {len(texts)} of {len(texts) + len(others)} proofs for every n."
    for line in *others, summary:
        echo(line, err=True)
    return texts


def _proof_files(
    folder: Path, suffix: str, claims: Sequence[Claim], force: bool
) -> dict[str, Path]:
    """Where each proof would go. An obstacle is reported now, before the work."""
    files = {claim.id: folder / f"{quote(claim.id, safe='[]')}.{suffix}" for claim in claims}
    # Some file systems ignore case.
    if len({path.name.lower() for path in files.values()}) < len(claims):
        raise ValueError("two claims have the same id, so their certificates would share a file")
    folder.mkdir(parents=True, exist_ok=True)
    for path in files.values():
        check_destination(path, force=force)
    return files


def _record(verdict: Verdict) -> dict[str, Any]:
    """The verdict with all that the report or the errata page says of it."""
    example = example_of(verdict.claim) if verdict.witness else None
    return verdict.to_json() | {
        "place": verdict.claim.place,
        "erratum": verdict.claim.erratum,
        "example": example.to_json() if example else None,
        "proof": list(verdict.proof.lines) if verdict.proof else None,
    }
