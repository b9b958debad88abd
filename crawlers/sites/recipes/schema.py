"""What a recipe may say. docs/recipes.md is its manual."""

import re
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from crawlers.importers.options import DateOrder

SCROLL = "scroll"


def _checked_selector(path: str) -> str:
    if not path.strip():
        raise ValueError("is empty; a selector that starts with # needs quotes")
    for selector in path.split(">>>"):
        try:
            LexborHTMLParser("").css(selector)
        except SelectolaxError:
            raise ValueError(f"{selector.strip()!r} is not a CSS selector") from None
    return path


def _checked_pattern(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"is not a regular expression ({error})") from None
    if groups != 1:
        raise ValueError("needs exactly one (group), around the part to keep")
    return pattern


def _checked_host(host: str) -> str:
    if not re.fullmatch(r"(\*\.)?[a-zA-Z0-9.-]+(:[0-9]+)?", host):
        raise ValueError("must be a host alone, such as example.org or *.example.org")
    return host.lower()


def _spelt_out(value: Any) -> Any:
    return {"select": value} if isinstance(value, str) else value


Selector = Annotated[str, AfterValidator(_checked_selector)]
Pattern = Annotated[str, AfterValidator(_checked_pattern)]
# The word "scroll", or the selector of what to click.
More = Selector


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Extraction(_Section):
    # Left out, it is the comment's own element.
    select: Selector | None = None
    attribute: str | None = None
    pattern: Pattern | None = None
    # A counter that is not optional must be on the page.
    optional: bool = False


Value = Annotated[Extraction, BeforeValidator(_spelt_out)]


class VideoFields(_Section):
    title: Value
    description: Value | None = None
    creator_id: Value | None = None
    creator_name: Value | None = None
    duration_seconds: Value | None = None
    director: Value | None = None
    cast_names: Value | None = None
    category: Value | None = None
    tags: Value | None = None
    poster_url: Value | None = None
    published_at: Value | None = None


class CounterFields(_Section):
    view_count: Value | None = None
    like_count: Value | None = None
    dislike_count: Value | None = None
    comment_count: Value | None = None
    danmaku_count: Value | None = None
    favourite_count: Value | None = None
    coin_count: Value | None = None
    share_count: Value | None = None
    score: Value | None = None


class Links(_Section):
    select: Selector = "a[href]"
    more: More | None = None


class Comments(_Section):
    each: Selector
    text: Value
    id: Value | None = None
    parent_id: Value | None = None
    author: Value | None = None
    posted_at: Value | None = None
    like_count: Value | None = None
    more: More | None = None
    more_replies: Selector | None = None
    # What the page shows when a video has no comments.
    none: Selector | None = None

    @model_validator(mode="after")
    def _parents_need_ids(self) -> Self:
        if self.parent_id and not self.id:
            raise ValueError("has parent_id, so it needs id")
        return self


class Recipe(_Section):
    hosts: list[Annotated[str, AfterValidator(_checked_host)]] = Field(min_length=1)
    video_url: Pattern
    creator_url: Pattern | None = None
    login_url: str | None = None
    timezone: ZoneInfo | None = None
    date_order: DateOrder | None = None
    links: Links = Links()
    related: Selector | None = None
    video: VideoFields
    counters: CounterFields = CounterFields()
    comments: Comments | None = None
    signals: dict[Literal["blocked", "gone", "login_required", "closed"], Selector] = {}


def extractions(section: BaseModel) -> dict[str, Extraction]:
    return {name: value for name, value in section if isinstance(value, Extraction)}
