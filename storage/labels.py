"""What people say about videos and comments. The next run shows it in the marts."""

from storage.connections import transaction
from storage.errors import ReelpulseError
from storage.settings import Settings


def label_video(
    settings: Settings,
    video_id: str,
    platform: str | None,
    work_id: str | None,
    is_sponsored: bool | None,
) -> None:
    """Set what is given and keep the rest. An empty `work_id` takes the video out of its work."""
    platform = _platform_of(settings, "dim_videos", "video_id", video_id, platform)
    with transaction(settings) as work:
        work.execute(
            """
            insert into app.video_labels as label
            values (%(platform)s, %(video_id)s, nullif(%(work_id)s, ''), %(is_sponsored)s)
            on conflict (platform, video_id) do update set
                work_id = nullif(coalesce(%(work_id)s, label.work_id), ''),
                is_sponsored = coalesce(excluded.is_sponsored, label.is_sponsored)
            """,
            {
                "platform": platform,
                "video_id": video_id,
                "work_id": work_id,
                "is_sponsored": is_sponsored,
            },
        )


def correct_comment(
    settings: Settings, comment_id: str, platform: str | None, sentiment: str
) -> None:
    platform = _platform_of(settings, "fct_comments", "comment_id", comment_id, platform)
    with transaction(settings) as work:
        work.execute(
            """
            insert into app.corrections (platform, comment_id, sentiment) values (%s, %s, %s)
            on conflict (platform, comment_id) do update
            set sentiment = excluded.sentiment, corrected_at = now()
            """,
            [platform, comment_id, sentiment],
        )


def _platform_of(settings: Settings, mart: str, key: str, value: str, wanted: str | None) -> str:
    with transaction(settings) as work:
        work.execute(f"select platform from marts.{mart} where {key} = %s", [value])
        platforms: list[str] = [name for (name,) in work if wanted in {None, name}]
    if not platforms:
        raise ReelpulseError(
            f"No row of {mart} has {key} {value}: look it up with `reelpulse sql`."
        )
    if len(platforms) > 1:
        raise ReelpulseError(f"{' and '.join(platforms)} each have {value}: give --platform.")
    return platforms[0]
