"""The texts that people linked by hand, and which of them may be learned from."""

from pathlib import Path

import msgspec

# Half of each of these trains the linker. The other sets are only ever tested on.
HALVED_SETS = ("en_msnbc", "en_news_fair_v2", "en_wiki_fair_v2", "zh_cndbpedia")


class GoldMention(msgspec.Struct):
    start: int = 0
    end: int = 0
    qid: str | None = None
    # The entity's id in the knowledge folder, if it is there.
    kb_id: str | None = None
    # One Chinese set links to Baidu Baike instead of Wikidata.
    baike: str | None = None


class GoldText(msgspec.Struct):
    id: int | str
    text: str
    mentions: list[GoldMention]
    # The part that was annotated.
    evaluation_span: tuple[int, int] | None = None

    def covers(self, start: int, end: int) -> bool:
        first, last = self.evaluation_span or (0, len(self.text))
        return first <= start and end <= last

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        """A span without the marks on which annotators and linkers differ."""
        words = self.text[start:end]
        return end - len(words.lstrip("#@《")), start + len(words.rstrip(".》"))


def read_gold(data: Path, name: str, *, is_training: bool = False) -> list[GoldText]:
    lines = (data / "gold" / f"{name}.jsonl").read_bytes()
    texts = msgspec.json.Decoder(GoldText).decode_lines(lines)
    if name in HALVED_SETS:
        return texts[::2] if is_training else texts[1::2]
    return [] if is_training else texts
