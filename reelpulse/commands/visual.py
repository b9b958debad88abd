"""`reelpulse visual`: what pictures and clips say, and which of them to choose as a cover."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr
from storage.errors import ReelpulseError

if TYPE_CHECKING:
    from ml.visual.fusion import Fused
    from ml.visual.judge import Judge, Verdict
    from ml.visual.sightings import Sighting

app = typer.Typer(help="Score pictures and clips, and choose a cover.", no_args_is_help=True)

PathsArgument = Annotated[list[Path], typer.Argument(help="Pictures, clips, or folders of them.")]
FileArgument = Annotated[Path, typer.Argument(help="A picture or a clip.")]

_SCORE_COLUMNS = (
    *("sentiment_score", "aesthetic_score", "concepts", "concepts_chinese"),
    *("emotion", "faults", "advice"),
)
_COVER_SIDE = 3840


@app.command()
def score(
    paths: PathsArgument,
    title: Annotated[
        str | None, typer.Option(help="Also give the sentiment of each file under this title.")
    ] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Print each file's sentiment, aesthetic score and concepts, and what to put right."""
    from reelpulse.picture_files import sight_files

    judge = _judge()
    with_title = _fusion_with(title) if title else None
    columns = [*_SCORE_COLUMNS, *(("fused_sentiment", "fused_score") if title else ())]

    def cells(sighting: "Sighting") -> tuple[object, ...]:
        verdict = judge.verdict(sighting)
        return *_scores(verdict), *(with_title(verdict) if with_title else ())

    rows = (
        (name, *(cells(sighting) if sighting else [None] * len(columns)), note)
        for name, sighting, note in sight_files(paths)
    )
    print_rows(["file", *columns, "note"], rows, output_format)


@app.command()
def covers(
    clip: Annotated[Path, typer.Argument(help="A clip.")],
    out: Annotated[
        Path | None, typer.Option(help="Also write the frames to this folder, at full size.")
    ] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Rank a clip's keyframes as covers, the best first."""
    from PIL import Image

    from ml.visual.footage import frames_at

    judge, sighting = _judge(), _sight(clip)
    if not sighting.is_clip:
        raise ReelpulseError(f"{clip} is a picture: give a clip, or use `reelpulse visual score`.")
    ranked = judge.covers(sighting)
    moments = [cover.seconds or 0 for cover in ranked]
    if out:
        if out.is_file():
            raise ReelpulseError(f"{out} is a file: give --out a folder.")
        out.mkdir(parents=True, exist_ok=True)
        frames = zip(moments, frames_at(clip, moments, _COVER_SIDE), strict=True)
        for rank, (seconds, pixels) in enumerate(frames, start=1):
            name = f"{clip.stem[:60]}-cover-{rank}-at-{seconds:.2f}s.jpg"
            Image.fromarray(pixels).save(out / name, quality=95)
    rows = [(rank, cover.seconds, *_scores(cover.verdict)) for rank, cover in enumerate(ranked, 1)]
    print_rows(["rank", "offset_seconds", *_SCORE_COLUMNS], rows, output_format)


@app.command()
def reactions(paths: PathsArgument, output_format: FormatOption = Format.TABLE) -> None:
    """Predict the words in which your viewers will react to each file."""
    from ml.visual.reactions.bayes import Reaction
    from ml.visual.reactions.stored import load_reactions
    from storage.settings import Settings

    judge, model = _judge(), load_reactions(Settings())
    rows = (
        (name, *reaction)
        for name, verdict in _verdicts(judge, paths)
        for reaction in model.predict(verdict.concepts)
    )
    print_rows(["file", "reaction", *Reaction._fields[1:]], rows, output_format)


@app.command()
def find(
    reaction: Annotated[str, typer.Argument(help="A word that viewers use, such as 可爱.")],
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Where to look. By default, among your videos.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many to print.")] = 20,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Find the pictures that are likeliest to draw a reaction."""
    from ml.text.folding import fold
    from ml.visual.reactions.stored import load_reactions
    from reelpulse.picture_files import collected_pictures
    from storage.settings import Settings

    judge, model = _judge(), load_reactions(Settings())
    model.require_word(word := fold(reaction))
    found = (
        _verdicts(judge, paths)
        if paths
        else ((key, judge.verdict(sighting)) for key, sighting in collected_pictures())
    )
    rows = [
        (name, *model.reaction(verdict.concepts, word)[1:], verdict.names)
        for name, verdict in found
    ]
    rows.sort(key=lambda row: (-row[1], -row[2]))
    columns = ["file" if paths else "video", "share", "lift", "concepts"]
    print_rows(columns, rows[:limit], output_format)


@app.command()
def suggest(file: FileArgument, output_format: FormatOption = Format.TABLE) -> None:
    """Suggest a few comments that fit a picture. Nothing is posted."""
    from ml.visual import queries
    from ml.visual.reactions import assistant
    from ml.visual.reactions.stored import load_reactions
    from reelpulse.services.stores import open_used_home
    from storage.connections import select
    from storage.settings import Settings

    judge, model = _judge(), load_reactions(Settings())
    verdict = judge.verdict(_sight(file))
    expected = model.predict(verdict.concepts)
    query = queries.COMMENTS_WITH_WORDS.format(videos="marts.dim_videos")
    found = select(open_used_home(), query, {"words": [reaction.word for reaction in expected]})
    suggestions = assistant.suggest((row.text for row in found), expected, verdict.pairs)
    print_rows(["comment"], ([text] for text in suggestions), output_format)
    if not suggestions:
        stderr.print("No comment in the warehouse fits this picture.")


@app.command()
def prepare() -> None:
    """Download and build the model now, which the members' site does not do by itself."""
    from ml.visual.encoder.runtime import CUDA, Encoder
    from storage.settings import Settings

    provider = Encoder(Settings()).load()
    print(f"The model is ready, and runs on the {'GPU' if provider == CUDA else 'CPU'}.")


def _judge() -> "Judge":
    from ml.visual import extra
    from ml.visual.judge import Judge

    extra.require()
    return Judge()


def _fusion_with(title: str) -> Callable[["Verdict"], "Fused"]:
    """The text model is imported and loaded only for a title."""
    from ml.sentiment import load_model
    from ml.visual.fusion import fuse
    from storage.settings import Settings

    scorer = load_model(models_dir=Settings().models_dir)
    return lambda verdict: fuse([verdict.polarity], [title], scorer)[0]


def _sight(file: Path) -> "Sighting":
    from reelpulse.picture_files import sight_files

    if file.is_dir():
        raise ReelpulseError(f"{file} is a folder: give one file.")
    [sighting] = [seen.sighting for seen in sight_files([file]) if seen.sighting]
    return sighting


def _verdicts(judge: "Judge", paths: list[Path]) -> Iterator[tuple[str, "Verdict"]]:
    from reelpulse.picture_files import sight_files

    return ((name, judge.verdict(seen)) for name, seen, _ in sight_files(paths) if seen)


def _scores(verdict: "Verdict") -> tuple[object, ...]:
    from ml.visual.faults import FAULTS

    return (
        *(verdict.sentiment_score, verdict.aesthetic_score, verdict.names, verdict.chinese_names),
        *(verdict.emotion, verdict.faults, " ".join(FAULTS[f].advice for f in verdict.faults)),
    )
