"""What a member's videos are about, and confirming or rejecting a topic."""

from functools import partial

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from portal import marts
from portal.access import member_of
from portal.links import link
from portal.views.paging import page_of, valid

_ROWS_A_PAGE = 30


class TopicsForm(forms.Form):
    topic = forms.CharField(required=False, strip=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)


class VerdictForm(forms.Form):
    v = forms.CharField(strip=False)
    qid = forms.CharField(strip=False)
    verdict = forms.ChoiceField(choices=[("confirm", ""), ("reject", ""), ("withdraw", "")])


def topics(request: HttpRequest) -> HttpResponse:
    """The member's topics, or the videos of one of them."""
    query = valid(TopicsForm(request.GET))
    name = "topic_videos" if query["topic"] else "topics"
    fetch = partial(marts.rows, name, member_of(request), qid=query["topic"])
    page = page_of(fetch, query["page"], _ROWS_A_PAGE)
    if query["topic"] and not page.rows:
        raise Http404
    return render(request, "topics.html", {"page": page, "is_one": bool(query["topic"])})


@require_POST
def judge(request: HttpRequest) -> HttpResponse:
    member, form = member_of(request), valid(VerdictForm(request.POST))
    video = marts.granted_video(member, form["v"])
    query = "withdraw_verdict" if form["verdict"] == "withdraw" else "judge_topic"
    is_central = form["verdict"] == "confirm"
    if not marts.rows(
        query, member, **marts.keys_of(video), qid=form["qid"], is_central=is_central
    ):
        raise Http404
    messages.success(request, _("Saved. The topic filter learns from it in the next run."))
    return redirect(link("video", video) + "#topics")
