"""`reelpulse sentiment`: score files, and train, measure and roll back models."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr
from storage.errors import ReelpulseError

if TYPE_CHECKING:
    from ml.sentiment import Scorer

app = typer.Typer(help="Score comments, and teach the model.", no_args_is_help=True)

TextFile = Annotated[Path, typer.Argument(help="A table with a text column, or one text a line.")]
ModelOption = Annotated[
    str | None,
    typer.Option(help="A name from `sentiment models`, or a folder. By default, the champion."),
]


class Algorithm(StrEnum):
    SVM = "svm"
    MAXENT = "maxent"
    NAIVE_BAYES = "naive-bayes"


@app.command()
def score(
    file: TextFile,
    model: ModelOption = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add each class's probability.")
    ] = False,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Print each row of a file with its sentiment, emotion and flags."""
    from ml.sentiment import Score
    from storage.tables import read_texts

    scorer, table = _load(model), read_texts(file)
    added = [name for name in Score._fields if probabilities or not name.endswith("_probability")]
    # A column of the file that has one of our names, such as its own labels, is kept too.
    columns = [f"input_{name}" if name in added else name for name in table.columns]
    scored = zip(table.rows, scorer.score(table.texts), strict=True)
    rows = ((*cells, *score[: len(added)]) for cells, score in scored)
    print_rows([*columns, *added], rows, output_format)


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help="A table with text and label columns.")],
    model: ModelOption = None,
    split: Annotated[str | None, typer.Option(help="Only rows with this in `split`.")] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Measure a model against a labelled file."""
    from ml.sentiment.labels import read_labels
    from ml.sentiment.metrics import report

    texts, labels = read_labels(file, split)
    if not texts:
        where = f" in the split {split}" if split else ""
        raise ReelpulseError(f"{file} has no labelled rows{where}: fill in text and label.")
    scorer = _load(model)
    figures = report(labels, scorer.score(texts))
    rounded = [figure and round(figure, 4) for figure in figures.values()]
    print_rows(["model", "rows", *figures], [[scorer.version, len(texts), *rounded]], output_format)


@app.command()
def train(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Labelled tables. By default, those in the home's labels folder."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write a model of these labels alone here, and leave the champion be."),
    ] = None,
    algorithm: Annotated[
        Algorithm | None, typer.Option(help="With --out. By default, svm.")
    ] = None,
) -> None:
    """Teach the champion your labels. The result replaces it only if it is clearly better."""
    from ml.sentiment.challenge import challenge
    from ml.sentiment.labels import read_label_folder, read_training_labels
    from ml.sentiment.standalone import train_standalone
    from storage.settings import Settings

    if algorithm and not out:
        raise ReelpulseError("--algorithm makes a model of its own: give it a folder with --out.")
    settings = Settings()
    folder = settings.folder("labels")
    texts, labels = read_training_labels(files) if files else read_label_folder(folder)
    if not texts:
        raise ReelpulseError(
            f"There are no labelled rows: give a table with text and label, or put one in {folder}."
        )
    with stderr.status(f"Training on {len(texts):,} labels"):
        if out:
            summary = train_standalone(algorithm or Algorithm.SVM, texts, labels, out)
        else:
            summary = challenge(texts, labels, settings.models_dir).summary
    print(summary)


@app.command()
def adapt(
    source: Annotated[Path, typer.Option(help="A table with text and label columns.")],
    target: Annotated[Path, typer.Option(help="Texts of the new domain. No label is read.")],
    out: Annotated[Path, typer.Option(help="A folder for the model, to give to --model.")],
    limit: Annotated[int, typer.Option(min=1, help="How many words of each kind to print.")] = 20,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Learn a new domain from another's labels. Print the pivots, and the target's own words."""
    from ml.sentiment.adaptation.files import Word, adapt_texts, telling_words
    from ml.sentiment.labels import read_training_labels
    from storage.tables import read_texts

    labelled, texts = read_training_labels([source]), read_texts(target).texts
    with stderr.status(f"Adapting {len(labelled.texts):,} labels to {len(texts):,} texts"):
        domains, adapted = adapt_texts(*labelled, texts)
    adapted.save(out)
    print_rows(Word._fields, telling_words(domains, adapted.model, texts, limit), output_format)
    stderr.print(
        f"Wrote {out} from {domains.source.shape[0]:,} source and {domains.target.shape[0]:,} "
        "target texts: give it to `sentiment score --model`."
    )


@app.command()
def models(output_format: FormatOption = Format.TABLE) -> None:
    """List the shipped models and this home's own."""
    from ml.sentiment.loading import DEFAULT_NAME, SHIPPED_FILES
    from ml.sentiment.registry import SHIPPED_NAME, Registry

    state = Registry(_models_dir()).read()
    champion = DEFAULT_NAME if state.champion == SHIPPED_NAME else state.champion
    shipped = [(name, name == champion, None, "shipped", None) for name in SHIPPED_FILES]
    in_use = {champion, *state.domains.values()}
    trained = [
        (entry.name, entry.name in in_use, entry.promoted_at, entry.summary, entry.domain)
        for entry in state.entries
    ]
    columns = ["name", "is_champion", "promoted_at", "origin", "domain"]
    print_rows(columns, [*shipped, *trained], output_format)


@app.command()
def rollback(
    name: Annotated[
        str | None, typer.Argument(help="By default, the model that the champion replaced.")
    ] = None,
) -> None:
    """Go back to an earlier model, removing domain models first. The next runs rescore."""
    from ml.sentiment.loading import DEFAULT_NAME
    from ml.sentiment.registry import SHIPPED_NAME, Registry
    from storage.settings import Settings

    registry = Registry(Settings().folder("models"))
    before = registry.read().domains
    champion = registry.roll_back(SHIPPED_NAME if name == DEFAULT_NAME else name)
    after = registry.read().domains
    for domain in sorted(before.keys() - after.keys()):
        print(f"Removed {before[domain]}, the model of {domain}.")
    for domain, model in after.items():
        print(f"The model of {domain} is {model}.")
    print(f"The champion is {champion}.")


@app.command()
def accept() -> None:
    """Vouch for the models in use, when the score gate stops one for moving the classes."""
    from ml.stage import accept_models
    from reelpulse.services.stores import open_used_home

    print(f"Accepted {', '.join(accept_models(open_used_home()))}. The next runs rescore.")


@app.command()
def phrases(
    file: TextFile,
    limit: Annotated[int, typer.Option(min=1, help="How many to print.")] = 30,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Count the adjective and adverb phrases in a file, such as 非常好看."""
    from ml.text.phrases import phrases as phrases_of
    from storage.tables import read_texts

    texts = read_texts(file).texts
    with stderr.status(f"Tagging {len(texts):,} texts"):
        counts = Counter(phrase for text in texts for phrase in dict.fromkeys(phrases_of(text)))
    print_rows(["phrase", "text_count"], counts.most_common(limit), output_format)


def _load(model: str | None) -> "Scorer":
    from ml.sentiment import load_model

    return load_model(model, _models_dir())


def _models_dir() -> Path:
    from storage.settings import Settings

    return Settings().models_dir
