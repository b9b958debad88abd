"""The comment explorer: search, threads, export and corrections."""

import tempfile
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from portal import marts
from portal.access import member_of
from portal.comments import EXPORTED, Selection, in_reading_order
from portal.forms import CommentsForm, CorrectionForm, ThreadForm
from portal.marts import Row
from portal.views.notices import notice
from portal.views.paging import page_of, valid
from reports.rendering import whole
from reports.spreadsheets import write_csv, write_xlsx

_COMMENTS_A_PAGE = 25
_REPLIES_A_PAGE = 100
_MOST_COUNTED = 1000
_MOST_EXPORTED = 200_000


def explorer(request: HttpRequest) -> HttpResponse:
    query = valid(form := CommentsForm(request.GET))
    video, selection = _selection(request, query)
    page = page_of(selection.page, query["page"], _COMMENTS_A_PAGE)
    is_whole = page.number == 1 and not page.has_next
    count = len(page.rows) if is_whole else selection.count(_MOST_COUNTED)
    values = {
        "form": form,
        "video": video,
        "page": page,
        "count": f"{whole(_MOST_COUNTED)}+" if count > _MOST_COUNTED else whole(count),
    }
    return render(request, "comments.html", values)


def thread(request: HttpRequest) -> HttpResponse:
    query = valid(ThreadForm(request.GET))
    video = marts.granted_video(member_of(request), request.GET.get("v", ""))
    selection = Selection(
        member=member_of(request),
        thread=query["thread"],
        kind="all",
        order="oldest",
        **marts.keys_of(video),
    )
    page = page_of(selection.page, query["page"], _REPLIES_A_PAGE)
    if not page.rows:
        raise Http404
    values = {"video": video, "page": page, "comments": in_reading_order(page.rows)}
    return render(request, "thread.html", values)


def export(request: HttpRequest, extension: str) -> HttpResponseBase:
    selection = _selection(request, valid(CommentsForm(request.GET)))[1]
    if selection.count(_MOST_EXPORTED) > _MOST_EXPORTED:
        text = _("An export holds at most %(count)s comments. Choose a video or fewer days.")
        return notice(request, _("Too many comments"), text % {"count": whole(_MOST_EXPORTED)}, 400)
    # Written whole first, so that a failure is an error page and never a shortened file.
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    write = write_xlsx if extension == "xlsx" else write_csv
    write(EXPORTED, selection.exported(), file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"comments.{extension}")


@require_POST
def correct(request: HttpRequest) -> HttpResponse:
    if not marts.rows("correct", member_of(request), **valid(CorrectionForm(request.POST))):
        raise Http404
    messages.success(request, _("Saved. The next run changes your numbers, and the model learns."))
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if is_ours else "comments")


def _selection(request: HttpRequest, query: dict[str, Any]) -> tuple[Row | None, Selection]:
    member, key = member_of(request), request.GET.get("v")
    video = marts.granted_video(member, key) if key else None
    filters = {name: value for name, value in query.items() if name != "page"}
    return video, Selection(member=member, **marts.keys_of(video), **filters)
