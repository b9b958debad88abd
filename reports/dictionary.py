"""Writes the data dictionary from the published marts, whose comments come from the dbt models."""

from itertools import groupby

from storage.connections import select
from storage.settings import Settings

_INTRODUCTION = """\
# Data dictionary

Every table and view of schema `marts`. Keys are in bold. `reelpulse warehouse dictionary` writes
this page from the dbt models, and the database holds the same descriptions as comments.
"""
_COLUMNS = """
    select
        relname as relation,
        relkind = 'v' as is_view,
        obj_description(pg_class.oid, 'pg_class') as grain,
        attname as name,
        format_type(atttypid, atttypmod) as data_type,
        col_description(attrelid, attnum) as description,
        exists (
            select from pg_index where indrelid = attrelid and indisprimary and attnum = any(indkey)
        ) as is_key
    from pg_class
    inner join pg_attribute on attrelid = pg_class.oid and attnum > 0 and not attisdropped
    where relnamespace = 'marts'::regnamespace and relkind in ('r', 'v')
    order by is_view, relname, attnum
"""


def dictionary(settings: Settings) -> str:
    """The page, in Markdown."""
    lines = [_INTRODUCTION]
    for is_view, section in groupby(select(settings, _COLUMNS), lambda column: column.is_view):
        lines.append("## Views\n" if is_view else "## Tables\n")
        for (name, grain), columns in groupby(section, lambda row: (row.relation, row.grain)):
            lines += [f"### {name}\n", f"{grain}\n", "| Column | Type | Meaning |", "|---|---|---|"]
            for column in columns:
                label = f"**{column.name}**" if column.is_key else column.name
                data_type = column.data_type.replace("timestamp with time zone", "timestamptz")
                lines.append(f"| {label} | {data_type} | {column.description} |")
            lines.append("")
    return "\n".join(lines)
