"""What Bilibili's status codes mean. Most of them arrive under HTTP 200."""

import re
from typing import Any

from crawlers.coverage import CutShortError
from crawlers.sites.embedded import assigned_json
from crawlers.web.responses import Response, TooFastError
from storage.records import Outcome

_OUTCOMES = {
    **dict.fromkeys((-404, 62002, 62004, 62012), Outcome.GONE),
    **dict.fromkeys((-101, -403), Outcome.LOGIN_REQUIRED),
    **dict.fromkeys((12002, 12061), Outcome.CLOSED),
    **dict.fromkeys((-352, -412), Outcome.BLOCKED),
}
_TOO_FAST = re.compile(rb'\s*\{\s*"code"\s*:\s*-(509|799)\b')


def screen(response: Response) -> None:
    if _TOO_FAST.match(response.body):
        raise TooFastError


def page_state(document: Response) -> dict[str, Any]:
    """The state that a video's page embeds."""
    state: dict[str, Any] | None = assigned_json(document.text, "window.__INITIAL_STATE__")
    if state is None:
        require_no_challenge(document)
        raise KeyError("__INITIAL_STATE__")
    if code := (state.get("error") or {}).get("trueCode"):
        raise _refusal(code, _OUTCOMES)
    return state


def require_no_challenge(response: Response) -> None:
    if b"_riskdata_" in response.body and b"__INITIAL_STATE__" not in response.body:
        raise CutShortError(Outcome.BLOCKED, "the site answered with a challenge")


def data_of(response: Response, *, if_empty: Outcome = Outcome.BLOCKED) -> dict[str, Any]:
    """The content of a successful envelope."""
    response.require_content(if_empty=if_empty)
    if not response.body.lstrip().startswith(b"{"):
        require_no_challenge(response)
    envelope = response.json()
    if code := envelope["code"]:
        # Only the video's own page can say that the video is gone.
        raise _refusal(code, {key: one for key, one in _OUTCOMES.items() if one != Outcome.GONE})
    data: dict[str, Any] = envelope.get("result") or envelope["data"]
    if "v_voucher" in data:
        raise CutShortError(Outcome.BLOCKED, "the site answered with a challenge")
    return data


def _refusal(code: int, outcomes: dict[int, Outcome]) -> CutShortError:
    return CutShortError(outcomes.get(code, Outcome.CAPPED), f"the site answered code {code:d}")
