"""Keeps what is wanted of Bilibili's payloads, and nothing that identifies a viewer."""

from crawlers.sites.values import AuthorKey, Payload, only
from storage.masking import mask_text


def scrub_video(state: Payload) -> Payload:
    # Festival pages name it differently.
    video = state.get("videoData") or state["videoInfo"]
    staff = video.get("staff") or state.get("staffData") or ()
    return {
        **only(video, "bvid", "aid", "title", "desc", "pubdate", "pic", "duration", "tid", "tname"),
        "stat": only(video, "stat")["stat"],
        "owner": only(video["owner"], "mid", "name"),
        "staff": [only(member, "title", "name") for member in staff],
        "pages": [only(part, "cid", "page", "duration") for part in video["pages"]],
        "tags": [only(tag, "tag_name") for tag in state.get("tags") or ()],
    }


def scrub_episode(season: Payload, bvid: str) -> Payload:
    episode, *_ = (episode for episode in season["episodes"] if episode["bvid"] == bvid)
    wanted = ("bvid", "aid", "cid", "title", "long_title", "cover", "duration", "pub_time")
    return {
        **only(season, "title", "evaluate", "rating", "staff", "actors", "styles"),
        "episode": only(episode, *wanted),
    }


def listed_rows(data: Payload) -> list[Payload]:
    """A page's comments, each once, with the pinned ones, which have three homes, first."""
    pinned = [
        *(data.get("top_replies") or ()),
        (data.get("top") or {}).get("upper"),
        (data.get("upper") or {}).get("top"),
    ]
    rows = filter(None, [*pinned, *(data["replies"] or ())])
    return list({row["rpid"]: row for row in rows}.values())


def scrub_comment(row: Payload, author_key: AuthorKey) -> Payload:
    content = row["content"]
    mentioned = [member["uname"] for member in content.get("members") or ()]
    mentioned += content.get("at_name_to_mid") or ()
    return {
        **{name: str(row.get(f"{name}_str") or row[name]) for name in ("rpid", "root", "parent")},
        **only(row, "ctime", "like", "rcount", "count"),
        "author": author_key(row.get("mid") or (row.get("member") or {}).get("mid")),
        "message": mask_text(content["message"], mentioned),
        "replies": [scrub_comment(reply, author_key) for reply in row.get("replies") or ()],
    }


def scrub_danmaku(item: Payload, author_key: AuthorKey) -> Payload:
    # The sender's hash can be reversed, so it is hashed again with the home's key.
    return {**item, "sender": author_key(item["sender"]), "text": mask_text(item["text"])}
