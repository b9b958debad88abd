import random
from collections import namedtuple

import pytest

from expectations import gates
from expectations.checkpoint import find_breaches
from expectations.suites import SUITES
from storage import batches, records
from storage.errors import ReelpulseError
from tests.studio import comment, coverage, video


@pytest.mark.parametrize("gate", SUITES)
def test_every_limit_can_fail_and_blames_only_the_row_that_breaks_it(gate, tmp_path):
    limits = SUITES[gate]
    sound = {limit.measure: limit.lowest for limit in limits}
    row = namedtuple("Row", sound)
    broken = [
        row(**sound | {limit.measure: -1 if limit.highest is None else limit.highest + 0.001})
        for limit in limits
    ]
    unmeasured = row(**dict.fromkeys(sound))

    breaches = find_breaches(gate, [row(**sound), unmeasured, *broken], tmp_path)

    for limit, its_row in zip(limits, broken, strict=True):
        assert its_row in breaches[limit]
        assert {row(**sound), unmeasured}.isdisjoint(breaches[limit])
    assert "web-assets" not in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_the_load_gate_holds_bad_batches_and_only_warns_of_doubtful_ones(studio):
    refused = records.Refusal(reason="no text")
    studio.land()
    studio.land(comment("1"), refused, refused)
    studio.land(comment("1"), comment("2"), refused, coverage("unparseable"))
    studio.load()

    gates.hold_bad_batches(studio.settings, "tonight")

    assert [(batch.status, batch.note) for batch in batches.standings(studio.settings)] == [
        ("held", "The load gate: it holds no record."),
        ("held", "The load gate: over half of its rows are in raw.quarantine."),
        ("landed", None),
    ]
    warned = "select batch_ids from raw.gate_results where severity = 'warning' and not is_met"
    assert sorted(studio.owner_sql(warned)) == [([2, 3],), ([3],)]
    with pytest.raises(ReelpulseError, match=r"held batch 1 \(and 1 more\)"):
        gates.fail_if_batches_were_held(studio.settings, "tonight")
    gates.fail_if_batches_were_held(studio.settings, "the night after")


def test_a_replay_with_a_half_broken_parser_takes_nothing_from_readers(studio, monkeypatch):
    studio.land(*(comment(str(n)) for n in range(30)))
    studio.night()
    last_good = studio.marts()
    parse = studio.parse

    def parse_all_but_the_last(page):
        yield from list(parse(page))[:-1]
        raise KeyError("replies")

    with monkeypatch.context() as broken:
        broken.setattr(studio, "parse", parse_all_but_the_last)
        with pytest.raises(ReelpulseError, match=r"readers have seen is now held.*replay again"):
            studio.night(replay=True)
    assert studio.marts() == last_good
    assert "fewer records" in batches.standings(studio.settings)[0].note

    assert studio.night(replay=True) == 0


def test_published_texts_are_not_doubted_again_and_long_ones_stop_nothing(studio):
    def one_sided(numbers):
        return [comment(str(n), f"太好看了，第{n}次看还是超喜欢") for n in numbers]

    endless_emoji = "\u200d".join(random.Random(1).choices("😀😂😍😭👍🎉🔥🍜", k=5000))
    long_title = "".join(chr(0x4E00 + n * 7919 % 20_000) for n in range(2000))
    studio.land(*one_sided(range(150)), video(title=long_title), comment("long", endless_emoji))
    studio.night()
    studio.land(*one_sided(range(150, 300)))
    studio.night()

    assert studio.night(replay=True) == 0
    assert studio.sql("select count(*) from fct_comments") == [(301,)]
