"""Turns the files of `dashboards/` into the assets that Superset imports."""

import uuid
from itertools import count
from pathlib import Path
from typing import Any

import yaml

DASHBOARDS = Path(__file__).parents[2] / "dashboards"
DATABASE_PATH = "databases/reelpulse.yaml"

Asset = dict[str, Any]

_FORMAT_VERSION = "1.0.0"
_ROOT, _GRID = "ROOT_ID", "GRID_ID"


def declared_dashboards() -> dict[str, Asset]:
    """Each dashboard's file, by its slug."""
    return {path.stem: _read(path) for path in sorted((DASHBOARDS / "pages").glob("*.yml"))}


def bundle(warehouse_url: str) -> dict[str, Asset]:
    """Every asset, by its path in an export. Ids come from names, so an import replaces."""
    shared = _read(DASHBOARDS / "shared.yml")
    assets = {
        "metadata.yaml": {"version": _FORMAT_VERSION, "type": "assets"},
        DATABASE_PATH: _asset(
            "database",
            database_name="Reelpulse",
            sqlalchemy_uri=warehouse_url,
            **shared["database"],
        ),
    }
    for name, dataset in _read(DASHBOARDS / "datasets.yml").items():
        assets[f"datasets/{name}.yaml"] = _dataset(name, dataset)
    for slug, page in declared_dashboards().items():
        assets[f"dashboards/{slug}.yaml"] = _dashboard(slug, page, shared)
        for row in page["rows"]:
            for chart in row["charts"]:
                assets[f"charts/{slug} {chart['title']}.yaml"] = _chart(slug, chart, shared)
    return assets


def _read(path: Path) -> Asset:
    content: Asset = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    return content


def _id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"reelpulse:{name}"))


def _asset(name: str, **fields: Any) -> Asset:
    # Superset offers only "Save as" on these, so that the next import overwrites nobody's work.
    return {"uuid": _id(name), "version": _FORMAT_VERSION, "is_managed_externally": True, **fields}


def _dataset(name: str, dataset: Asset) -> Asset:
    macros = (DASHBOARDS / "macros.sql").read_text(encoding="utf-8")
    return _asset(
        f"dataset {name}",
        table_name=name,
        database_uuid=_id("database"),
        schema="marts",
        sql=macros + dataset["sql"],
        metrics=[
            {"metric_name": label, "expression": expression, "d3format": number_format}
            for label, (expression, number_format) in dataset.get("metrics", {}).items()
        ],
    )


def _chart(slug: str, chart: Asset, shared: Asset) -> Asset:
    kind = shared["kinds"][chart["kind"]]
    params = kind["params"] | chart.get("params", {})
    return _asset(
        f"chart {slug} {chart['title']}",
        slice_name=chart["title"],
        dataset_uuid=_id(f"dataset {chart.get('dataset') or kind['dataset']}"),
        viz_type=params["viz_type"],
        params=params,
    )


def _dashboard(slug: str, page: Asset, shared: Asset) -> Asset:
    filters = [_filter(name, shared["filters"][name]) for name in page["filters"]]
    return _asset(
        f"dashboard {slug}",
        dashboard_title=page["title"],
        slug=slug,
        published=True,
        position=_layout(slug, page["rows"]),
        metadata=shared["metadata"] | {"native_filter_configuration": filters},
    )


def _filter(name: str, declared: Asset) -> Asset:
    options = dict(declared)
    target = {}
    if "column" in options:
        dataset = _id(f"dataset {options.pop('dataset')}")
        target = {"datasetUuid": dataset, "column": {"name": options.pop("column")}}
    return {
        "id": f"NATIVE_FILTER-{name}",
        "type": "NATIVE_FILTER",
        "targets": [target],
        "scope": {"rootPath": [_ROOT], "excluded": []},
        "cascadeParentIds": [],
        "controlValues": {},
        "defaultDataMask": {"extraFormData": {}, "filterState": {}},
        **options,
    }


def _layout(slug: str, rows: list[Asset]) -> Asset:
    layout: Asset = {"DASHBOARD_VERSION_KEY": "v2"}
    numbers = count(1)

    def place(kind: str, node_id: str, parents: list[str], **meta: Any) -> list[str]:
        node = {"type": kind, "id": node_id, "parents": parents, "children": [], "meta": meta}
        layout[node_id] = node
        if parents:
            layout[parents[-1]]["children"].append(node_id)
        return [*parents, node_id]

    in_grid = place("GRID", _GRID, place("ROOT", _ROOT, []))
    for row in rows:
        in_row = place("ROW", f"ROW-{next(numbers)}", in_grid, background="BACKGROUND_TRANSPARENT")
        for chart in row["charts"]:
            number = next(numbers)
            place(
                "CHART",
                f"CHART-{number}",
                in_row,
                chartId=number,
                uuid=_id(f"chart {slug} {chart['title']}"),
                sliceName=chart["title"],
                width=chart["width"],
                height=row["height"],
            )
    return layout
