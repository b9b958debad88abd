"""`reelpulse danmaku`: flag the noise in a file, find its highlights, and retrain. No server."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr

if TYPE_CHECKING:
    from ml.danmaku.denoiser import Denoiser
    from reelpulse.danmaku_files import DanmakuFile

app = typer.Typer(help="Filter danmaku, and find a video's highlights.", no_args_is_help=True)

FileArgument = Annotated[
    Path, typer.Argument(help="Bilibili's XML or protobuf, or a table of danmaku.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(help="linear, gcced or a folder. By default, this home's own, or else linear."),
]
_LABELLED = "the output of `danmaku score`, with a label column added."


class Method(StrEnum):
    LINEAR = "linear"
    GCCED = "gcced"


@app.command()
def score(
    file: FileArgument,
    model: ModelOption = None,
    cleaned_xml: Annotated[
        Path | None, typer.Option(help="Also write the danmaku that are kept here, for players.")
    ] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Print each danmaku with its chance of being noise, and the reason if it is."""
    denoiser, found = _load(model), _read(file)
    verdicts = denoiser.judge(found.remarks())
    if cleaned_xml:
        found.write_cleaned(cleaned_xml, [verdict.is_noise for verdict in verdicts])
    columns = "danmaku_id text noise_probability is_noise noise_reason video_id part offset_ms mode"
    rows = (
        (
            *(row.danmaku_id, row.text, chance, reason is not None, reason),
            *(row.video_id, row.part or 1, row.offset_ms, row.mode),
        )
        for row, (chance, reason) in zip(found.danmaku, verdicts, strict=True)
    )
    print_rows(columns.split(), rows, output_format)
    reasons = Counter(verdict.noise_reason for verdict in verdicts if verdict.is_noise)
    kinds = "".join(f", {count:,} {reason}" for reason, count in reasons.most_common())
    stderr.print(f"{len(verdicts):,} danmaku: {len(verdicts) - reasons.total():,} kept{kinds}.")


@app.command()
def highlights(
    file: FileArgument, model: ModelOption = None, output_format: FormatOption = Format.TABLE
) -> None:
    """Print the moments at which viewers react, strongest first, and what they say."""
    from ml.danmaku.bursts import Burst
    from ml.danmaku.highlights import find_highlights

    denoiser, found = _load(model), _read(file)
    remarks = found.remarks()
    verdicts = denoiser.judge(remarks)
    pools: defaultdict[Hashable, list[int]] = defaultdict(list)
    for place, remark in enumerate(remarks):
        pools[remark.pool].append(place)
    rows = []
    for places in pools.values():
        pool, first = [remarks[place] for place in places], found.danmaku[places[0]]
        ranked = enumerate(find_highlights(pool, [verdicts[place] for place in places]), start=1)
        for rank, (burst, typical, keywords) in ranked:
            texts = [pool[row].text for row in typical]
            rows.append((first.video_id, first.part or 1, rank, *burst, keywords, texts))
    columns = ["video_id", "part", "rank", *Burst._fields, "keywords", "typical_texts"]
    print_rows(columns, rows, output_format)
    if not rows:
        is_timed = any(remark.offset_ms is not None for remark in remarks)
        stderr.print(
            "No moment stands out." if is_timed else f"No danmaku in {file} has an offset."
        )


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help=f"A table such as {_LABELLED}")],
    model: ModelOption = None,
    split: Annotated[str | None, typer.Option(help="Only labels with this in `split`.")] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Measure a model against your labels."""
    from ml.danmaku import metrics
    from ml.danmaku.labels import read_examples

    examples = read_examples([file], lambda name: split is None or name == split.casefold())
    examples.require_labels(least_good=1, least_noise=1)
    row = (int(examples.is_labelled.sum()), *metrics.evaluate(_load(model), examples))
    print_rows(["rows", *metrics.Figures._fields], [row], output_format)


@app.command()
def train(
    files: Annotated[list[Path], typer.Argument(help=f"Tables such as {_LABELLED}")],
    method: Annotated[Method, typer.Option(help="gcced needs the deep extra.")] = Method.LINEAR,
    out: Annotated[
        Path | None, typer.Option(help="Write the model to this folder, and leave the home be.")
    ] = None,
) -> None:
    """Train on your own danmaku. The home takes the result only if it beats the shipped model."""
    from ml.danmaku import loading, metrics, retraining
    from ml.danmaku.labels import read_examples
    from storage.settings import Settings

    examples = read_examples(files, lambda split: split != "test")
    retrain = retraining.retrain_gcced if method is Method.GCCED else retraining.retrain_linear
    with stderr.status(f"Training on {examples.is_labelled.sum():,} labels"):
        denoiser, figures, held_out = retrain(examples)
        shipped = metrics.evaluate(loading.load_denoiser(), held_out)
    print(
        f"On held-out labels its AUC is {figures.auc:.3f}, and the shipped model's is "
        f"{shipped.auc:.3f}. It catches {figures.noise_caught:.0%} of the noise, "
        f"and removes {figures.good_removed:.1%} of the good danmaku."
    )
    if out:
        loading.save_denoiser(denoiser, out / loading.FOLDER_FILE)
        print(f"Wrote {out}: give it to --model.")
    elif figures.auc > shipped.auc:
        path = loading.own_file(Settings().folder("models"))
        loading.save_denoiser(denoiser, path)
        print(f"The next runs judge every danmaku with it. To go back, delete {path}.")
    else:
        print("That is no better, so nothing was changed.")


def _load(model: str | None) -> "Denoiser":
    from ml.danmaku.loading import find_model, load_denoiser
    from storage.settings import Settings

    return load_denoiser(find_model(model, Settings().models_dir))


def _read(file: Path) -> "DanmakuFile":
    from reelpulse.danmaku_files import DanmakuFile
    from storage.settings import Settings

    found = DanmakuFile.read(file, Settings())
    if refusals := found.refusals:
        stderr.print(f"Left out {len(refusals):,} that cannot be read, as at {refusals[0].reason}.")
    return found
