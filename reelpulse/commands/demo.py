"""`demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from reelpulse.output import stderr


def demo(
    out: Annotated[Path, typer.Option(help="The report's file.")] = Path("reelpulse-demo.html"),
) -> None:
    """Run the real nightly DAG on a bundled sample site, and print what it finds."""
    from reelpulse.demo import enter_empty_demo_home, simulate_nights
    from reports.findings import findings
    from reports.page import write_report

    settings = enter_empty_demo_home()
    overview = simulate_nights(settings)
    print("\nFindings, on invented videos and comments:")
    for finding in findings(overview):
        print(f"- {finding}")
    write_report(overview, out, notice="Every video and comment here is invented.")
    stderr.print(f"\nThe report: {out.resolve()}")
    stderr.print(f"To explore, set REELPULSE_HOME={shlex.quote(str(settings.home))} and run")
    stderr.print('  reelpulse sql "select text, sentiment from fct_comments limit 10"')
