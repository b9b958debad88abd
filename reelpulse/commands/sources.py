"""What to follow, what a crawl gets there, and signing in."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr
from storage.errors import ReelpulseError

watch = typer.Typer(help="What to follow: videos, creators, listing pages.", no_args_is_help=True)

Address = Annotated[str, typer.Argument(help="A video, a creator's page or a listing page.")]
SiteOption = Annotated[
    str | None, typer.Option(help="The site or recipe that reads it, if the address does not say.")
]
AuthorisedOption = Annotated[
    bool,
    typer.Option(
        "--authorised",
        "--authorized",
        help="You have the site's or the rights holder's permission: "
        "robots.txt is set aside, and your login is used.",
    ),
]


@watch.command("add")
def add_source(
    url: Address,
    site: SiteOption = None,
    own: Annotated[bool, typer.Option("--own", help="This is your studio's.")] = False,
    authorised: AuthorisedOption = False,
) -> None:
    """Follow a source every night, or change how it is followed."""
    from crawlers.sites import identify, prospects
    from reelpulse.services.stores import start_stores
    from storage import watchlist
    from storage.settings import Settings

    settings = Settings()
    source = identify(url, site, is_own=own, is_authorised=authorised)
    start_stores(settings)
    watchlist.watch(settings, source)
    standing = (
        "your own" if own else "not your own",
        "authorised" if authorised else "not authorised",
    )
    print(f"Watching the {source.site} {source.kind} {source.url} ({', '.join(standing)})")
    print(*prospects(settings, source), sep="\n")


@watch.command("list")
def list_sources(output_format: FormatOption = Format.TABLE) -> None:
    """List the sources, and how each was last crawled."""
    from crawlers.source_health import last_crawl_of
    from reelpulse.services.stores import open_home
    from storage.landing import LandingZone
    from storage.watchlist import watched_sources

    settings = open_home()
    columns = ("url", "site", "kind", "is_own", "is_authorised")
    with LandingZone(settings) as landing:
        rows = [
            (*(getattr(source, name) for name in columns), last_crawl_of(landing.database, source))
            for source in watched_sources(settings)
        ]
    print_rows((*columns, "last_crawl"), rows, output_format)


@watch.command("remove")
def remove_source(url: Address) -> None:
    """Stop following a source. What it has yielded is kept."""
    from crawlers.sites import is_spelling_of
    from reelpulse.services.stores import open_home
    from storage.watchlist import unwatch, watched_sources

    settings = open_home()
    named = [source for source in watched_sources(settings) if is_spelling_of(source, url)]
    if not named:
        raise ReelpulseError(f"{url} is not being watched: see `reelpulse watch list`.")
    for source in named:
        unwatch(settings, source.url)
        print(f"Stopped watching {source.url}")


def probe(
    url: Address,
    site: SiteOption = None,
    authorised: AuthorisedOption = False,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Say what a crawl of a page gets, and why not more. Nothing is stored."""
    from crawlers import probe as probing
    from crawlers.sites import identify
    from storage.records import Outcome
    from storage.settings import Settings

    findings = probing.probe(Settings(), identify(url, site, is_authorised=authorised))
    print_rows(probing.Finding._fields, findings, output_format)
    expected = {probing.WORKS, Outcome.CLOSED, Outcome.LOGIN_REQUIRED, Outcome.ROBOTS_DISALLOWED}
    for step, outcome, detail in findings:
        if outcome not in expected:
            raise ReelpulseError(f"Reading the {step} ended as {outcome}: {detail}.")


def login(
    site: Annotated[str, typer.Argument(help="A site that is read in the browser, or a recipe.")],
    url: Annotated[str | None, typer.Option(help="Sign in at this page instead.")] = None,
    cookies: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Take the session from a cookies.txt."),
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Delete the kept session.")] = False,
) -> None:
    """Sign in once, by hand, with your own account. Authorised sources then use that session."""
    from crawlers.login import cookies_from_file, cookies_from_window, keep_session
    from crawlers.sites import site_named, web_address
    from crawlers.web.sessions import session_path
    from storage.settings import Settings

    settings = Settings()
    adapter = site_named(settings, site.lower())
    if forget:
        session_path(settings, adapter.name).unlink(missing_ok=True)
        print(f"No session of {adapter.name} is kept.")
        return
    if adapter.login_url is None:
        raise ReelpulseError(f"{adapter.name} is read through its API, which needs no login.")
    address = web_address(url or adapter.login_url)
    if cookies:
        found = cookies_from_file(cookies)
    elif sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        raise ReelpulseError(
            "There is no screen for a browser window: sign in elsewhere, export a cookies.txt, "
            "and pass it with --cookies."
        )
    else:
        stderr.print("Sign in in the window that opens, then close it.")
        found = cookies_from_window(settings, address)
    path = keep_session(settings, adapter, address, found)
    print(f"The session is in {path}, which only you can read.")
    print("Sources added with --authorised use it; `reelpulse probe URL --authorised` tries it.")
