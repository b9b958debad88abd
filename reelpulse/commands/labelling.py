"""`label`: what only a person knows."""

from typing import Annotated, Literal

import typer

from reelpulse.output import stderr

app = typer.Typer(help="Label a video, or correct a comment's sentiment.", no_args_is_help=True)

Platform = Annotated[str | None, typer.Option(help="Needed only where two sites share the id.")]
_SAVED = "Saved. The next run shows it in the marts."


@app.command()
def video(
    video_id: str,
    work: Annotated[str | None, typer.Option(help="A name that joins copies across sites.")] = None,
    sponsored: Annotated[bool | None, typer.Option("--sponsored/--not-sponsored")] = None,
    platform: Platform = None,
) -> None:
    """Set a video's work_id or is_sponsored."""
    from reelpulse.services.stores import open_home
    from storage.labels import label_video

    if work is None and sponsored is None:
        raise typer.BadParameter("give --work, --sponsored or --not-sponsored.")
    label_video(open_home(), video_id, platform, work, sponsored)
    stderr.print(_SAVED)


@app.command()
def comment(
    comment_id: str,
    sentiment: Literal["positive", "neutral", "negative"],
    platform: Platform = None,
) -> None:
    """Correct a comment's sentiment. It outranks the model, and feeds its training."""
    from reelpulse.services.stores import open_home
    from storage.labels import correct_comment

    correct_comment(open_home(), comment_id, platform, sentiment)
    stderr.print(_SAVED)
