"""What the sample site holds. Times are Unix seconds, and nothing shows before its time."""

from dataclasses import dataclass, field

from crawlers.sites.bilibili.ids import bvid_of

DAY = 24 * 3600


@dataclass(frozen=True)
class Creator:
    mid: int
    name: str


@dataclass(frozen=True, slots=True)
class SampleComment:
    rpid: int
    text: str
    user: int
    posted: int
    # Both are 0 at the top of a thread.
    root: int = 0
    parent: int = 0
    likes: int = 0


@dataclass(frozen=True, slots=True)
class SampleDanmaku:
    danmaku_id: int
    text: str
    offset_ms: int
    user: int
    posted: int
    part: int = 1


@dataclass(kw_only=True, eq=False)
class SampleVideo:
    aid: int
    title: str
    creator: Creator
    posted: int
    description: str = ""
    category: str = "日常"
    tags: list[str] = field(default_factory=list)
    # (role, name)
    staff: list[tuple[str, str]] = field(default_factory=list)
    part_seconds: list[int] = field(default_factory=lambda: [60])
    # Views at the end of day 0, 1, 2... After the last, they grow by a tenth of its gain a day.
    views: list[int] = field(default_factory=lambda: [1000])
    like_rate: float = 0.05
    comments: list[SampleComment] = field(default_factory=list)
    danmaku: list[SampleDanmaku] = field(default_factory=list)
    pinned: int | None = None
    related: list[int] = field(default_factory=list)
    # Visitors who are not signed in see only three threads.
    is_walled: bool = False
    has_poster: bool = False

    @property
    def bvid(self) -> str:
        return bvid_of(self.aid)

    def cid(self, part: int) -> int:
        return 30_000_000_000 + self.aid % 1_000_000 * 1000 + part

    def views_on(self, day_number: int) -> int:
        days_beyond = day_number - len(self.views) + 1
        if days_beyond <= 0:
            return self.views[day_number]
        gain = self.views[-1] - self.views[-2] if len(self.views) > 1 else 0
        return self.views[-1] + gain * days_beyond // 10
