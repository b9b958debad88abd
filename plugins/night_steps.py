"""The nightly DAG's tasks. Each imports its stage when it runs, so that the DAG parses quickly."""

from typing import Any

from airflow.sdk.exceptions import AirflowSkipException

from expectations import gates
from plugins.dbt_build import build_models
from plugins.nights import current_night
from plugins.operators import run_id
from plugins.tidying import tidy_up, withdraw_posts
from storage import ledger, loader, publisher
from storage.connections import transaction
from storage.erased import read_erased
from storage.marts import fingerprint
from storage.media_landing import settle_files
from storage.settings import Settings
from storage.watchlist import watched_sources


def plan_crawl(params: dict[str, Any] | None = None) -> list[int]:
    from crawlers.planning import plan_shards

    if params and (params["replay"] or not params["crawl"]):
        return []
    settings = Settings()
    return plan_shards(settings, watched_sources(settings), current_night(settings))


def crawl(shard: int) -> dict[str, int]:
    from crawlers.engine import crawl_shard

    settings = Settings()
    return crawl_shard(settings, current_night(settings), shard, read_erased(settings))


def load(params: dict[str, Any] | None = None) -> int:
    from crawlers.parsing import parse_page

    if params and params["replay"]:
        loader.forget_derived(Settings())
    settle_files(Settings())
    loaded_count = loader.load(Settings(), parse_page)
    withdraw_posts(Settings(), parse_page)
    return loaded_count


def load_gate() -> None:
    gates.hold_bad_batches(Settings(), run_id())


def build_staging() -> None:
    from ml.danmaku.stage import mark_for_denoising
    from ml.stage import mark_for_rescoring

    settings = Settings()
    mark_for_rescoring(settings)
    mark_for_denoising(settings)
    with transaction(settings) as work:
        has_work = ledger.claim_work(work, fingerprint(settings), run_id())
    if not has_work:
        raise AirflowSkipException("Nothing is new.")
    build_models(settings, "--select=staging")


def score() -> int:
    from ml.danmaku.stage import denoise_staged_danmaku
    from ml.stage import score_staged_texts
    from ml.wording_stage import reading_wording

    with reading_wording(Settings()):
        denoise_staged_danmaku(Settings())
        return score_staged_texts(Settings())


def score_gate() -> None:
    gates.stop_bad_night(Settings(), "score", run_id())


def build_marts() -> None:
    build_models(Settings(), "--exclude=staging views")


def marts_gate() -> None:
    gates.stop_bad_night(Settings(), "marts", run_id())


def publish() -> int:
    return publisher.publish(Settings(), run_id())


def tidy() -> None:
    from crawlers.parsing import parse_page

    tidy_up(Settings(), parse_page)


def verdict() -> None:
    gates.fail_if_batches_were_held(Settings(), run_id())
