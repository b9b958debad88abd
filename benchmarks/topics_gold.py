"""Measures the linker against people's links. `benchmarks/topics.py` runs it."""

import csv
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ml.topics.disambiguation import Ambiguity, Ballot
from ml.topics.knowledge.entities import Entity, Kind, names_of
from ml.topics.knowledge.store import Sense
from ml.topics.linker import Linker
from ml.topics.phrases import Shape, phrase_of
from ml.topics.priors import Setting, Weights, commonness, shipped_weights
from ml.topics.recipe.gold import GoldText, read_gold
from ml.topics.relatedness import Neighbours, packed

SHORT_SETS = ("en_kore50", "en_derczynski_tweets", "en_rss500")
OTHER_SETS = ("en_msnbc", "en_news_fair_v2", "en_wiki_fair_v2", "zh_cndbpedia", "zh_xctranslate")
PARTLY_MARKED_SETS = ("en_rss500", "zh_xctranslate", "zh_cndbpedia")
PEERS = {"baseline": "peers' prior", "wat": "WAT", "rel__2014_": "REL", "refined__aida_": "ReFinED"}
# TagMe's usual threshold on rho.
PRUNED_BELOW = 0.2

Link = tuple[int, int, str]


def aida_accuracy(data: Path) -> dict[str, float]:
    """The product's vote and weights, over the set's own candidates and links."""
    with gzip.open(data / "gold" / "aida_testb_pages.tsv.gz", "rt", encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        pages = {int(row["page_id"]): (row["title"], int(row["inlinks"])) for row in rows}
    right, total, weights = Counter[str](), 0, shipped_weights()
    with gzip.open(data / "gold" / "aida_testb_candidates.jsonl.gz") as documents:
        for document in map(json.loads, documents):
            # A mention of something that Wikipedia lacks votes, and is not scored.
            if not (scored := [mention for mention in document["mentions"] if mention["gold"]]):
                continue
            total += len(scored)
            graph, senses = _local_graph(document), _senses(document, pages)
            chosen = {
                system: _choose(senses, graph, weights, share)
                for system, share in {
                    "votes on in-link shares": _share,
                    "votes on estimated commonness": commonness,
                }.items()
            }
            for mention in scored:
                answers = {
                    system: of[phrase_of(mention["mention"])] for system, of in chosen.items()
                }
                answers["most in-links"] = max(mention["candidates"], key=lambda id_: pages[id_][1])
                right.update(
                    name for name, id_ in answers.items() if pages[id_][0] == mention["gold"]
                )
    return {name: count / total for name, count in sorted(right.items(), key=lambda pair: pair[1])}


def _senses(document: dict, pages: dict) -> dict[str, list[Sense]]:
    """The candidates as the loader would store them: one whose title does not fit is an alias."""
    senses = defaultdict(dict)
    for mention in document["mentions"]:
        phrase = phrase_of(mention["mention"])
        for page in mention["candidates"]:
            title, in_link_count = pages[page]
            kinds = {name: kind for name, kind, _ in names_of(Entity(title, enwiki=title))}
            kind = kinds.get(phrase, Kind.ALIAS)
            senses[phrase][page] = Sense(page, kind, Shape.UNKNOWN, 0, in_link_count)
    return {phrase: list(found.values()) for phrase, found in senses.items()}


def _share(senses: list[Sense], *_: object) -> list[float]:
    total = sum(sense.popularity + 1 for sense in senses)
    return [(sense.popularity + 1) / total for sense in senses]


def _choose(senses: dict, graph: dict, weights: Weights, share: Callable) -> dict[str, int]:
    phrases = [
        Ambiguity([each.entity for each in of], share(of, Setting(Shape.UNKNOWN), weights), 1.0)
        for of in senses.values()
    ]
    choices = Ballot(phrases, graph.__getitem__, len(graph)).choices(weights.vote)
    return {phrase: choice.entity for phrase, choice in zip(senses, choices, strict=True)}


def _local_graph(document: dict) -> dict[int, Neighbours]:
    """The set gives only the links among one document's candidates."""
    targets = {int(page): linked for page, linked in document["links"].items()}
    sources = defaultdict(list)
    for page, linked in targets.items():
        for target in linked:
            sources[target].append(page)
    return {
        page: Neighbours(
            page, len(sources[page]), packed(sources[page]), packed(targets.get(page, []))
        )
        for mention in document["mentions"]
        for page in mention["candidates"]
    }


def gold_counts(data: Path, linker: Linker, name: str) -> dict:
    """For each system, the counts from which `scores` are made."""
    texts = read_gold(data, name)
    with gzip.open(data / "peers" / "elevant_predictions.jsonl.gz") as lines:
        peers = [row for row in map(json.loads, lines) if row["set"] == name]
    by_id = defaultdict(dict)
    for row in peers:
        links = [tuple(link) for link in row["links"] if link[2].startswith("Q")]
        by_id[row["id"]][PEERS[row["system"]]] = links
    counts = defaultdict(Counter)
    for gold, ours in zip(texts, _our_links(linker, texts), strict=True):
        for system, links in (ours | by_id[gold.id]).items():
            counts[system].update(_judge(gold, links))
    return counts


def scores(counts: Counter, scope: str) -> tuple[float, float, float]:
    """Precision, recall and F1. The scope is `known` mentions, or `all` from end to end."""
    right, given, wanted = (counts[scope, part] for part in ("right", "given", "wanted"))
    return right / max(given, 1), right / wanted, 2 * right / (given + wanted)


def question_recall(data: Path, linker: Linker) -> tuple[int, float, float]:
    """QALD marks no spans: the known entities, and the share found with votes and without."""
    found, total = Counter[str](), 0
    texts = read_gold(data, "zh_qald10")
    for gold, ours in zip(texts, _our_links(linker, texts), strict=True):
        known = {mention.kb_id for mention in gold.mentions if mention.kb_id}
        total += len(known)
        for system, links in ours.items():
            found[system] += len(known & {link[2] for link in links})
    return total, found["mentions"] / total, found["prior only"] / total


def _our_links(linker: Linker, texts: list[GoldText]) -> Iterator[dict[str, list[Link]]]:
    def link(mention, entity):
        return mention.spot.start, mention.spot.end, linker.knowledge.describe(entity).id

    for mentions in linker.mentions([gold.text for gold in texts]):
        kept = [each for each in mentions if each.score >= PRUNED_BELOW]
        yield {
            "mentions": [link(each, each.choice.entity) for each in mentions],
            "pruned": [link(each, each.choice.entity) for each in kept],
            "prior only": [link(each, next(iter(each.spot.prior.senses))) for each in mentions],
        }


def _judge(gold: GoldText, links: list[Link]) -> Counter:
    """A link is right with the span and the entity. Any that touches a mention is an answer."""
    linked = [mention for mention in gold.mentions if mention.qid or mention.kb_id or mention.baike]
    known = [mention for mention in linked if mention.kb_id]
    links = [link for link in links if gold.covers(link[0], link[1])]
    answers = [
        link for link in links if any(link[0] < each.end and each.start < link[1] for each in known)
    ]
    counts = Counter()
    for scope, wanted, given in (("known", known, answers), ("all", linked, links)):
        made = {(gold.trimmed(start, end), entity) for start, end, entity in given}
        counts[scope, "wanted"], counts[scope, "given"] = len(wanted), len(given)
        counts[scope, "right"] = sum(
            any((gold.trimmed(each.start, each.end), id_) in made for id_ in (each.qid, each.kb_id))
            for each in wanted
        )
    return counts
