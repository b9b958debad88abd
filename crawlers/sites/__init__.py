"""The sites that can be crawled, and which of them an address belongs to.

Adapters are imported on first use, so that parsing a landed page never loads Playwright.
"""

from __future__ import annotations

import re
from importlib import import_module
from typing import TYPE_CHECKING

from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.watchlist import Source

if TYPE_CHECKING:
    from httpx import URL

    from crawlers.sites.contract import Site

# Each is a package here whose `site` module has a `SITE`.
BUILT_IN = ("bilibili", "acfun", "youtube", "peertube")
LONGEST_ADDRESS = 2000

_ADVICE = {
    ("douyin.com", "iesdouyin.com"): "Douyin refuses unattended visitors: "
    "bring an export of it with `reelpulse import`.",
    ("b23.tv",): "That is a short link: open it in a browser, and give the address it leads to.",
}


def site_names(settings: Settings) -> list[str]:
    """Recipes come first: a host that a user has described is theirs to read."""
    from crawlers.sites.recipes.files import recipe_paths

    return list(dict.fromkeys([*recipe_paths(settings), *BUILT_IN]))


def site_named(settings: Settings, name: str) -> Site:
    from crawlers.sites.recipes.files import load_recipe, recipe_paths
    from crawlers.sites.recipes.site import RecipeSite

    if path := recipe_paths(settings).get(name):
        return RecipeSite(name, load_recipe(path))
    if name in BUILT_IN:
        site: Site = import_module(f"{__name__}.{name}.site").SITE
        return site
    raise ReelpulseError(
        f"There is no site {name!r}: choose {', '.join(site_names(settings))}, "
        f"or write a recipe in {settings.home / 'recipes'}."
    )


def identify(
    url: str, site: str | None = None, *, is_own: bool = False, is_authorised: bool = False
) -> Source:
    """The source that an address names, in its one usual spelling. Nothing is contacted."""
    settings, address = Settings(), web_address(url)
    adapter = site_named(settings, site.lower()) if site else _site_of(settings, address)
    target = adapter.target(address)
    if target is None:
        raise ReelpulseError(
            f"{address} is no video, creator or listing page of {adapter.name}: "
            f"give an address such as {adapter.example_urls}."
        )
    if is_own and target.target_id is None:
        raise ReelpulseError(
            "--own needs an address that holds a creator's or a video's id, "
            f"such as {adapter.example_urls}."
        )
    return Source(
        site=adapter.name,
        platform=adapter.name,
        is_own=is_own,
        is_authorised=is_authorised,
        **target._asdict(),
    )


def is_spelling_of(source: Source, url: str) -> bool:
    """Whether an address names a source, even one whose recipe has since been deleted."""
    try:
        return url == source.url or identify(url, source.site).url == source.url
    except ReelpulseError:
        return False


def prospects(settings: Settings, source: Source) -> list[str]:
    """What a source will yield and how to get more, in sentences."""
    sentences = site_named(settings, source.site).prospects(settings, source)
    if source.kind == "video":
        return sentences
    limit = settings.listing_limit
    return [*sentences, f"Its first {limit} videos are taken; for more, raise listing_limit."]


def web_address(text: str) -> URL:
    """The address in what a user pasted, which may lack its scheme or come after a title."""
    from httpx import URL, InvalidURL

    if len(text) > LONGEST_ADDRESS:
        raise ReelpulseError(f"An address has at most {LONGEST_ADDRESS} characters: shorten it.")
    found = re.search(r"(?i)https?://\S+", text)
    try:
        url = URL(found[0] if found else f"https://{text.strip()}")
        is_valid = re.fullmatch(r"[\w.:-]+", url.host) and (url.port or 0) < 1 << 16
    except (InvalidURL, UnicodeError):
        is_valid = False
    if not is_valid or (not found and ("://" in text or "." not in url.host)):
        raise ReelpulseError(f"{text!r} is not a web address: give one that starts with https://.")
    if url.userinfo:
        raise ReelpulseError(
            "Take the user and password out of the address; see `reelpulse login`."
        )
    return url.copy_with(fragment=None)


def _site_of(settings: Settings, url: URL) -> Site:
    for domains, advice in _ADVICE.items():
        if f".{url.host}".endswith(tuple(f".{domain}" for domain in domains)):
            raise ReelpulseError(advice)
    names = site_names(settings)
    for name in names:
        if (site := site_named(settings, name)).owns(url):
            return site
    raise ReelpulseError(
        f"No site is known at {url.host}: name one with --site ({', '.join(names)}), "
        "or write a recipe for it (docs/recipes.md)."
    )
