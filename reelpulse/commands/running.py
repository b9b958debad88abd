"""`run` and `replay`."""

from reelpulse.output import stderr


def run() -> None:
    """Run the night now, and wait for its end."""
    _run_night(replay=False)


def replay() -> None:
    """Rebuild the warehouse from the landing zone. Readers see the old one until it is done."""
    _run_night(replay=True)


def _run_night(replay: bool) -> None:
    from reelpulse.runs.follow import run_night, run_optional_stages
    from reelpulse.runs.launch import launcher
    from reelpulse.services.stores import open_home
    from storage.connections import select

    settings = open_home()
    with launcher(settings) as runs:
        run_night(settings, runs, replay=replay)
        run_optional_stages(settings, runs)
    (held,) = select(settings, "select count(*) from raw.batches where status = 'held'")
    waiting = (
        f" Held batches wait for you ({held[0]}): `reelpulse batches list`." if held[0] else ""
    )
    stderr.print(f"The marts are up to date.{waiting}")
