"""Has Great Expectations judge a gate's measures, and write its Data Docs."""

import logging
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from expectations.suites import SUITES, Gate, Limit

if TYPE_CHECKING:
    from great_expectations.data_context import AbstractDataContext

_REMOTE_LOGO = re.compile(r'https://great-expectations-web-assets\.[^"]+')


def find_breaches(gate: Gate, profile: list[Any], docs_folder: Path) -> dict[Limit, list[Any]]:
    """For each of the gate's limits, in order, the rows of the profile that break it."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    logging.getLogger("great_expectations").setLevel(logging.WARNING)
    # These take seconds to import, which a night with nothing new never pays.
    import great_expectations as gx
    import pandas as pd
    from great_expectations.checkpoint import UpdateDataDocsAction
    from great_expectations.expectations import ExpectColumnValuesToBeBetween
    from great_expectations.expectations.metadata_types import FailureSeverity

    limits = SUITES[gate]
    context = _context(docs_folder)
    asset = context.data_sources.add_pandas("warehouse").add_dataframe_asset(f"{gate} profile")
    suite = gx.ExpectationSuite(
        name=gate,
        expectations=[
            ExpectColumnValuesToBeBetween(
                column=limit.measure,
                min_value=limit.lowest,
                max_value=limit.highest,
                severity=FailureSeverity(limit.severity),
                notes=f"When this fails, {limit.breach}.",
                meta={"position": position},
            )
            for position, limit in enumerate(limits)
        ],
    )
    validation = gx.ValidationDefinition(
        name=gate,
        data=asset.add_batch_definition_whole_dataframe("tonight"),
        suite=context.suites.add(suite),
    )
    checkpoint = gx.Checkpoint(
        name=gate,
        validation_definitions=[context.validation_definitions.add(validation)],
        actions=[UpdateDataDocsAction(name="write Data Docs")],
        result_format={"result_format": "COMPLETE"},
    )
    measures = pd.DataFrame(profile, dtype=float)
    outcome = context.checkpoints.add(checkpoint).run({"dataframe": measures})
    _remove_beacon(docs_folder)

    breaches: dict[Limit, list[Any]] = {limit: [] for limit in limits}
    (results,) = outcome.run_results.values()
    for result in results.results:
        if not result.success:
            assert result.expectation_config is not None
            # A measure that could not be judged names no rows, and then fails them all.
            rows = result.result.get("unexpected_index_list") or range(len(profile))
            breaches[limits[result.expectation_config.meta["position"]]] = [
                profile[i] for i in rows
            ]
    return breaches


def _context(docs_folder: Path) -> "AbstractDataContext":
    import great_expectations as gx
    from great_expectations.data_context.types import base

    site = {
        "class_name": "SiteBuilder",
        "show_how_to_buttons": False,
        "store_backend": {
            "class_name": "TupleFilesystemStoreBackend",
            "base_directory": str(docs_folder),
        },
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
    }
    return gx.get_context(
        mode="ephemeral",
        project_config=base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            data_docs_sites={"gate": site},
            progress_bars=base.ProgressBarsConfig(globally=False),
            analytics_enabled=False,
        ),
    )


def _remove_beacon(docs_folder: Path) -> None:
    """Each page fetches its logo by a stamped address, which tells its makers who reads it."""
    logo = (docs_folder / "static" / "images" / "logo-long.png").as_uri()
    for page in docs_folder.rglob("*.html"):
        page.write_text(_REMOTE_LOGO.sub(logo, page.read_text(encoding="utf-8")), encoding="utf-8")
