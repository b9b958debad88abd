"""Try a cover: a member sees how pictures compare before publishing one."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from ml.visual import extra
from portal.access import member_of
from storage.records import MediaProblem

MOST_FILES = 6
MOST_MEGABYTES = 200

_EMOTIONS = {
    "joy": _("Joy"),
    "trust": _("Trust"),
    "fear": _("Fear"),
    "surprise": _("Surprise"),
    "sadness": _("Sadness"),
    "disgust": _("Disgust"),
    "anger": _("Anger"),
    "anticipation": _("Anticipation"),
}
_UNKNOWN_KIND = _("%(name)s cannot be read as a picture or a video. Use JPEG, PNG or MP4.")
_REFUSALS = {
    MediaProblem.TOO_LARGE: _("%(name)s has too many pixels or is too long. Make it smaller."),
    MediaProblem.TRUNCATED: _("%(name)s is cut short or damaged. Export it again."),
}


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.Field):
    widget = _FilesInput({"accept": "image/*,video/*"})

    def validate(self, value: Any) -> None:
        super().validate(value)
        if len(value) > MOST_FILES or sum(file.size for file in value) > MOST_MEGABYTES << 20:
            raise forms.ValidationError(str(self.help_text))


class CoverForm(forms.Form):
    uploads = _FilesField(
        label=_("Pictures, or a clip"),
        help_text=_("Up to 6 files, and 200 MB in all. They are not kept."),
    )
    title = forms.CharField(label=_("Title, if you have one"), max_length=200, required=False)


def cover(request: HttpRequest) -> HttpResponse:
    if not _is_ready():
        return render(request, "cover.html", {"form": None})
    form = CoverForm(request.POST or None, request.FILES or None)
    results = _results(request, **form.cleaned_data) if form.is_valid() else {}
    return render(request, "cover.html", {"form": form, "candidates": [], "notes": [], **results})


def _is_ready() -> bool:
    """A page must not start a download of 800 MB."""
    if not extra.is_installed():
        return False
    from ml.visual.encoder.weights import is_built

    return is_built(settings.REELPULSE)


def _results(request: HttpRequest, uploads: list[Any], title: str) -> dict[str, Any]:
    from ml.video.limits import UnreadableMediaError
    from ml.visual.faults import FAULTS
    from portal import covers

    is_chinese = translation.get_language() == "zh-hans"
    advice = {name: f.advice_chinese if is_chinese else f.advice for name, f in FAULTS.items()}
    candidates, notes = [], []
    for upload in uploads:
        named = {"name": upload.name}
        try:
            tried = covers.try_file(upload)
        except UnreadableMediaError as refusal:
            notes.append(("error", _REFUSALS.get(refusal.problem, _UNKNOWN_KIND) % named))
            continue
        candidates += tried.candidates
        notes += [("info", f"{upload.name} · {advice[fault]}") for fault in tried.clip_faults]
        if tried.is_partial:
            notes.append(("warning", _("Only a part of %(name)s was looked at.") % named))
    candidates.sort(key=lambda candidate: -candidate.verdict.aesthetic_score)
    if title:
        covers.add_title(candidates, title)
    covers.add_reactions(candidates, member_of(request))
    wording = {"advice": advice, "emotions": _EMOTIONS, "is_chinese": is_chinese}
    return {"candidates": candidates, "notes": notes, **wording}
