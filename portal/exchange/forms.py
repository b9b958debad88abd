"""What members enter in the exchange, checked."""

from typing import IO, Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from portal import marts
from portal.exchange import intake, wording
from portal.exchange.models import STORED, Right, Stage, Work
from portal.exchange.sealing import path_of
from portal.links import video_key
from portal.models import Member

_MOST_WORKS = 200
_MOST_WAITING = 10
_CURRENCIES = ("CNY", "USD", "EUR", "GBP", "HKD", "JPY")


class WorkForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=120)
    description = forms.CharField(
        label=_("Description"), required=False, max_length=2000, widget=forms.Textarea({"rows": 3})
    )
    figures_of = forms.ChoiceField(
        label=_("Audience figures"),
        help_text=_("If it is published, every member can see its views, likes and sentiment."),
        required=False,
    )

    def __init__(self, owner: Member, *data: Any, **options: Any) -> None:
        super().__init__(*data, **options)
        self._owner = owner
        own = [(video_key(video), video.name[:80]) for video in marts.rows("own_videos", owner)]
        self.fields["figures_of"].choices = [("", _("Share none")), *own]  # type: ignore[attr-defined]


class UploadForm(WorkForm):
    file = forms.FileField(
        label=_("Video"),
        help_text=lazy(wording.limits, str)(),
        allow_empty_file=True,
        widget=forms.FileInput({"accept": "video/*,.mkv,.flv,.ts"}),
    )

    def __init__(self, owner: Member, *data: Any, is_over_limit: bool) -> None:
        super().__init__(owner, *data)
        if is_over_limit:
            self.fields["file"].error_messages["required"] = wording.fault(intake.Fault.TOO_HEAVY)

    def clean_file(self) -> IO[bytes]:
        file: IO[bytes] = self.cleaned_data["file"].file
        try:
            intake.check(path_of(file))
        except intake.UnfitError as error:
            raise forms.ValidationError(wording.fault(error.fault)) from None
        return file

    def clean(self) -> None:
        stages = list(Work.objects.filter(owner=self._owner, stage__in=STORED).values_list("stage"))
        if len(stages) >= _MOST_WORKS:
            message = _("A member can keep %(count)s works. Remove one first.")
            raise forms.ValidationError(message, params={"count": _MOST_WORKS})
        if stages.count((Stage.WAITING,)) >= _MOST_WAITING:
            raise forms.ValidationError(_("Wait until your earlier uploads are prepared."))


class OfferForm(forms.Form):
    right = forms.ChoiceField(
        label=_("Allows"), choices=Right, initial=Right.VIEW, widget=forms.RadioSelect
    )
    payment = forms.ChoiceField(
        label=_("In return"),
        choices=[("price", _("A price")), ("swap", _("A swap for one of their works"))],
        initial="price",
        widget=forms.RadioSelect,
    )
    price = forms.DecimalField(
        label=_("Price"), required=False, min_value=0, max_digits=11, decimal_places=2
    )
    currency = forms.ChoiceField(
        label=_("Currency"), choices=[(code, code) for code in _CURRENCIES]
    )
    day_count = forms.IntegerField(label=_("Days"), min_value=1, max_value=3650, initial=30)
    is_exclusive = forms.BooleanField(label=_("Exclusive"), required=False)

    def clean(self) -> None:
        given = self.cleaned_data
        payment = given.pop("payment", None)
        if "price" not in given:
            return
        if payment == "price" and given["price"] is None:
            self.add_error("price", _("Give a price. 0 is free."))
        elif payment == "swap" and given["price"] is not None:
            self.add_error("price", _("A swap has no price."))
        elif payment == "swap":
            given["currency"] = ""


class _WorkField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, work: Work) -> str:
        return work.title


class RequestForm(forms.Form):
    swapped_for = _WorkField(None, label=_("Your work in return"), required=False, empty_label=None)
    remark = forms.CharField(label=_("Note to the owner"), required=False, max_length=500)

    def __init__(self, member: Member, *data: Any, **options: Any) -> None:
        super().__init__(*data, **options)
        self.works = Work.objects.filter(owner=member, stage=Stage.LISTED).order_by("title")
        self.fields["swapped_for"].queryset = self.works  # type: ignore[attr-defined]
