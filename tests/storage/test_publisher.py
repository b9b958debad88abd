from unittest.mock import patch

from storage import ledger, marts
from storage.connections import transaction
from storage.publisher import publish


def test_claiming_and_publishing_read_the_dbt_project_once_each(stores):
    with transaction(stores) as work:
        for mart in marts.declared_marts():
            work.execute(f"create table build.{mart.name} (like marts.{mart.name})")

    with patch.object(marts, "_project_fingerprint", wraps=marts._project_fingerprint) as hashing:
        current = marts.fingerprint(stores)
        with transaction(stores) as work:
            ledger.claim_work(work, current, "tonight")
            assert ledger.is_rebuild(work, current)
        publish(stores, "tonight")

    assert hashing.call_count == 2
    with transaction(stores) as work:
        assert not ledger.is_rebuild(work, current)
