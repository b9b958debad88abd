"""Downloads the newest dumps. A download that was cut off goes on from where it stopped."""

import hashlib
import re
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import httpx

from ml.topics.knowledge.loading import WIKIDATA
from ml.topics.knowledge.web import patiently, require_success
from storage.errors import ReelpulseError

# A name is a plain file's, so that a listing cannot lead out of the folder.
_CHECKSUM_LINE = re.compile(r"^([0-9a-f]{64})\s+\*?(?:\./)?(\w[\w.-]*\.xml\.bz2)\s*$", re.MULTILINE)


class Remote(NamedTuple):
    url: str
    sha256: str | None = None
    # For a file whose address stays while its content changes.
    validator: str | None = None


def newest_dump(client: httpx.Client, base_url: str, name: str, today: date) -> list[Remote]:
    if name == WIKIDATA:
        url = f"{base_url}/wikidatawiki/entities/latest-all.json.gz"
        headers = _ask(client, "HEAD", url, is_optional=False).headers
        return [Remote(url, validator=headers.get("etag") or headers.get("last-modified"))]
    # A month's export takes days to appear.
    month = today.replace(day=1)
    for first in (month, (month - timedelta(days=1)).replace(day=1)):
        folder = f"{base_url}/other/mediawiki_content_current/{name}/{first}/xml/bzip2"
        listing = _ask(client, "GET", f"{folder}/SHA256SUMS", is_optional=True)
        if listing.is_success and (files := _CHECKSUM_LINE.findall(listing.text)):
            return [Remote(f"{folder}/{file}", checksum) for checksum, file in files]
    raise ReelpulseError(f"{base_url} has no {name} dump of the last two months: try again later.")


def download(client: httpx.Client, remote: Remote, folder: Path) -> Path:
    """Give each edition its own folder, so that no part is continued with another's bytes."""
    if (path := folder / remote.url.rpartition("/")[2]).exists():
        return path
    part = path.with_name(f"{path.name}.part")
    patiently(remote.url, lambda: _continue(client, remote, part))
    if remote.sha256:
        with part.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        if checksum != remote.sha256:
            part.unlink()
            raise ReelpulseError(f"{remote.url} does not match its checksum: try again.")
    return part.replace(path)


def _ask(client: httpx.Client, method: str, url: str, *, is_optional: bool) -> httpx.Response:
    def request() -> httpx.Response:
        response = client.request(method, url)
        if not (is_optional and response.status_code == 404):
            require_success(response)
        return response

    return patiently(url, request)


def _continue(client: httpx.Client, remote: Remote, part: Path) -> None:
    headers = {"Accept-Encoding": "identity"}
    if part.exists():
        headers["Range"] = f"bytes={part.stat().st_size}-"
        if remote.validator:
            headers["If-Range"] = remote.validator
    with client.stream("GET", remote.url, headers=headers) as response:
        if response.status_code == 416:  # Nothing is left to send.
            return
        require_success(response)
        with part.open("ab" if response.status_code == 206 else "wb") as file:
            file.writelines(response.iter_raw())
