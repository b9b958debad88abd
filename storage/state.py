"""The few facts that one run leaves for the next."""

from enum import StrEnum

from psycopg2.extensions import cursor


class Fact(StrEnum):
    # The fingerprint of the dbt project that gave the marts their columns.
    SHAPED_BY = "shaped_by"
    # The fingerprint of the dbt project that gave the marts their rows.
    BUILT_BY = "built_by"
    # The sentiment model that scores tonight's texts.
    MODEL_VERSION = "model_version"
    # The sentiment model that has scored every published text, if one has.
    WHOLLY_SCORED_BY = "wholly_scored_by"
    # The models, pictures and comment counts from which viewers' reactions were learnt.
    REACTIONS_LEARNT_FROM = "reactions_learnt_from"
    # When the latest backup began.
    BACKED_UP_AT = "backed_up_at"


def recall(work: cursor, fact: Fact) -> str | None:
    work.execute("select value from raw.state where name = %s", [fact.value])
    row = work.fetchone()
    return row[0] if row else None


def remember(work: cursor, fact: Fact, value: str | None) -> None:
    work.execute("delete from raw.state where name = %s", [fact.value])
    if value is not None:
        work.execute("insert into raw.state values (%s, %s)", [fact.value, value])
