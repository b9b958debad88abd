"""A recipe, as a site."""

import re

from httpx import URL

from crawlers.access import Access
from crawlers.sites.contract import Reader, Site, Target
from crawlers.sites.recipes.reader import RecipeReader
from crawlers.sites.recipes.schema import Recipe
from crawlers.web.fetcher import Scope
from storage.settings import Settings
from storage.watchlist import Source


class RecipeSite(Site):
    def __init__(self, name: str, recipe: Recipe) -> None:
        self.name = name
        self.hosts = tuple(recipe.hosts)
        self.login_url = recipe.login_url or f"https://{recipe.hosts[0].removeprefix('*.')}/"
        self.example_urls = f"one that matches the recipe's creator_url or {recipe.video_url}"
        self._recipe = recipe

    def owns(self, url: URL) -> bool:
        return Scope(self.name, self.hosts, is_authorised=False).holds(url)

    def target(self, url: URL) -> Target | None:
        if video := re.search(self._recipe.video_url, str(url)):
            return Target("video", str(url), video[1])
        if creator := self._recipe.creator_url and re.search(self._recipe.creator_url, str(url)):
            return Target("creator", str(url), creator[1])
        return Target("listing", str(url))

    def reader(self, access: Access) -> Reader:
        return RecipeReader(access, self._recipe)

    def prospects(self, settings: Settings, source: Source) -> list[str]:
        parts = (
            "details, counters and comments" if self._recipe.comments else "details and counters"
        )
        return [
            f"The {parts} that the recipe names, as far as robots.txt allows.",
            f"See what that is today: reelpulse probe {source.url} --site {self.name}",
        ]
