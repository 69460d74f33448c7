"""Write the table in docs/properties.md, as a bare `partlab properties` prints it."""

from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from partlab.cli.properties import command

PAGE = Path(__file__).parent.parent / "docs" / "properties.md"
START = "<!-- From here on, `python tools/properties_page.py` writes this page. -->"


def page(printed: str) -> str:
    """The written part as it stands, and then the table that was printed, with its counts."""
    table, _, key, *_ = printed.split("\n\n")
    counts = [line for line in key.splitlines() if line.endswith(")")]
    written = PAGE.read_text(encoding="utf-8").partition(START)[0]
    return "\n".join([f"{written}{START}", "", "```text", table, "", *counts, "```", ""])


if __name__ == "__main__":
    with redirect_stdout(StringIO()) as output:
        status = command.main([], standalone_mode=False)
    if status:
        raise SystemExit(output.getvalue())
    PAGE.write_text(page(output.getvalue()), encoding="utf-8")
