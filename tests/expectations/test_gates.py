from collections import namedtuple

import pytest

from expectations import gates
from expectations.checkpoint import find_breaches
from expectations.suites import SUITES
from storage import batches, records
from storage.errors import ReelpulseError
from tests import studio as studio_module
from tests.studio import comment, coverage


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


def test_a_replay_with_a_broken_parser_takes_nothing_from_readers(studio, monkeypatch):
    studio.land(comment("1"))
    studio.night()
    last_good = studio.marts()

    with monkeypatch.context() as broken:
        broken.setattr(studio_module, "parse_records", lambda page: 1 / 0)
        with pytest.raises(ReelpulseError, match="a batch that readers have seen is now held"):
            studio.night(replay=True)
    assert studio.marts() == last_good

    assert studio.night(replay=True) == 0
