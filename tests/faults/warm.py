"""What the night's steps import when they run. Nothing here may start a thread."""

from importlib import import_module

for name in (
    *("tests.faults.tasks", "crawlers.engine", "ml.stage", "ml.wording_stage", "ml.danmaku.linear"),
    *("great_expectations", "dbt.cli.main", "dbt.adapters.postgres", "pytest"),
):
    import_module(name)
