"""The topics stage: finds the channels whose videos, or whose models, have changed.

A video's topics depend on the rest of its channel, so a channel is always linked whole. Nights then
end where a replay does.
"""

from psycopg2.extensions import cursor

from ml.topics.knowledge.versions import knowledge_version
from ml.topics.versions import shipped_version
from storage.connections import transaction
from storage.settings import Settings

# A video with no known creator is a channel by itself.
CHANNEL_VIDEOS = """(
    select
        platform, video_id, title, description, tags,
        coalesce('creator ' || creator_id, 'video ' || video_id) as channel
    from marts.dim_videos
)"""

_CHANNELS = f"""
    create temp table channels on commit drop as
    select platform, channel, md5(string_agg(
        md5(row(video_id, title, description, tags)::text), '' order by video_id
    )) as digest
    from {CHANNEL_VIDEOS} as videos
    group by platform, channel
"""
# The filter learns from the verdicts, and from the texts of the channels that they are about.
_VERDICTS_DIGEST = f"""
    select md5(string_agg(
        row(platform, video_id, qid, is_central, digest)::text, '' order by platform, video_id, qid
    ))
    from app.topic_verdicts
    inner join {CHANNEL_VIDEOS} as videos using (platform, video_id)
    inner join channels using (platform, channel)
"""
_FORGET_CHANGED = """
    delete from raw.topic_channels as linked
    where version != %s or not exists (
        select from channels
        where (platform, channel, digest) = (linked.platform, linked.channel, linked.digest)
    )
"""
_UNLINKED = """
    select platform, channel from channels
    except select platform, channel from raw.topic_channels order by platform, channel
"""


def annotate_videos(settings: Settings) -> str:
    """Bring the stored topics up to date, in one transaction, and say what was done."""
    if not (knowledge := knowledge_version(settings.home / "topics")):
        return "No knowledge is loaded."
    with transaction(settings) as work:
        _take_one_view(work)
        work.execute(_CHANNELS)
        work.execute(_VERDICTS_DIGEST)
        verdicts = work.fetchall()[0][0]
        basis = verdicts and f"{knowledge} {verdicts}"
        version = f"{shipped_version()} {knowledge} {verdicts} {settings.topic_precision}"
        work.execute(_FORGET_CHANGED, [version])
        work.execute(_UNLINKED)
        if not (channels := work.fetchall()):
            return "No video is new or changed."
        from ml.topics.storing import link_channels

        return link_channels(work, settings, channels, version, basis)


def _take_one_view(work: cursor) -> None:
    """A night that publishes meanwhile must not change the videos between two queries."""
    work.execute("set transaction isolation level repeatable read")
    work.execute("lock raw.topic_channels in exclusive mode")
