"""What people type, checked."""

import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.core.validators import validate_email
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ml.text.terms import query_words
from portal.models import AlertKind, Digest, Member
from portal.wording import SENTIMENTS
from storage.errors import ReelpulseError
from storage.watchlist import Source

# The launcher puts the crawlers' reader of addresses into each request under this name.
IDENTIFY = "reelpulse.identify"

_MOST_WATCHED_WORDS = 50


def identifier_of(request: HttpRequest) -> Callable[..., Source]:
    identify: Callable[..., Source] = request.META[IDENTIFY]
    return identify


class AddressField(forms.EmailField):
    def __init__(self) -> None:
        widget = forms.EmailInput({"autocomplete": "email"})
        super().__init__(label=_("E-mail address"), max_length=254, widget=widget)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()

    def validate(self, value: str) -> None:
        """Django accepts domains that it cannot send to, such as the slip `qq。.com`."""
        super().validate(value)
        try:
            value.rpartition("@")[2].encode("idna")
        except UnicodeError:
            raise forms.ValidationError(validate_email.message) from None


class SignInForm(AuthenticationForm):
    username = AddressField()

    def get_invalid_login_error(self) -> forms.ValidationError:
        return forms.ValidationError(_("The address or the password is wrong."))


class ForgottenPasswordForm(forms.Form):
    email = AddressField()


class RegistrationForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=80)
    email = AddressField()
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters, and not a common one."),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    introduction = forms.CharField(
        label=_("Your channels"),
        help_text=_("Tell the administrator who you are, and which videos are yours."),
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        applicant = Member(email=self.cleaned_data.get("email"))
        password_validation.validate_password(password, applicant)
        return password


class ConfirmationForm(forms.Form):
    """A stranger can register anyone's address, so its owner must know the password too."""

    # Only shown, to the applicant and their password manager.
    email = forms.CharField(
        label=_("E-mail address"),
        required=False,
        widget=forms.TextInput({"autocomplete": "username", "readonly": True}),
    )
    password = forms.CharField(
        label=_("Password"),
        help_text=_("The one that you chose when you registered."),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, applicant: Member) -> None:
        posted = request.POST if request.method == "POST" else None
        super().__init__(posted, initial={"email": applicant.email})
        self._applicant = applicant

    def clean_password(self) -> None:
        if not self._applicant.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(
                _("This is not the password that was registered. Register again to choose one.")
            )


class PreferencesForm(forms.Form):
    digest = forms.ChoiceField(label=_("Digest"), choices=Digest, widget=forms.RadioSelect)
    alerts = forms.MultipleChoiceField(
        label=_("Alerts"), choices=AlertKind, required=False, widget=forms.CheckboxSelectMultiple
    )
    watched_words = forms.CharField(
        label=_("Watched words"),
        help_text=_("One on each line. You are told when a comment mentions one."),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 4}),
    )
    language = forms.ChoiceField(
        label=_("Language of mail"), choices=settings.LANGUAGES, widget=forms.RadioSelect
    )
    hears_of_exchange = forms.BooleanField(label=_("Notices from the exchange"), required=False)
    hears_of_operations = forms.BooleanField(
        label=_("Failed runs, held batches and requests"), required=False
    )

    def clean_watched_words(self) -> list[str]:
        pieces = re.split(r"[\n,，、;；]", self.cleaned_data["watched_words"])
        words = list(dict.fromkeys(filter(None, map(str.strip, pieces))))
        if len(words) > _MOST_WATCHED_WORDS:
            message = _("Watch at most %(count)s words.")
            raise forms.ValidationError(message, params={"count": _MOST_WATCHED_WORDS})
        for word in words:
            if not query_words(word):
                message = _("“%(word)s” holds no word to look for.")
                raise forms.ValidationError(message, params={"word": word})
        return words


class FollowForm(forms.Form):
    url = forms.CharField(
        label=_("Address of a video or a creator"),
        max_length=2000,
        widget=forms.TextInput({"placeholder": "https://", "inputmode": "url"}),
    )
    is_own = forms.BooleanField(label=_("This is my own work"), required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self._identify = identifier_of(request)

    def clean_url(self) -> str:
        # The crawlers' own messages are for an operator, with a command line.
        unknown = forms.ValidationError(
            _("This is not the page of one video or one creator on a site that can be followed.")
        )
        try:
            source = self._identify(self.cleaned_data["url"])
        except ReelpulseError:
            raise unknown from None
        if source.target_id is None or source.kind == "listing":
            raise unknown
        return source.url


class PageForm(forms.Form):
    """The query of a page that lists things."""

    q = forms.CharField(label=_("Search"), required=False, max_length=200)
    page = forms.IntegerField(required=False, min_value=1, max_value=10_000)


class VideosForm(PageForm):
    order = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[
            ("", _("Fastest growing")),
            ("newest", _("Newest")),
            ("views", _("Most viewed")),
            ("comments", _("Most comments")),
            ("sentiment", _("Worst received")),
        ],
    )


class CommentsForm(PageForm):
    keyword = forms.CharField(required=False, max_length=200)
    aspect = forms.CharField(required=False, max_length=200)
    sentiment = forms.ChoiceField(
        label=_("Sentiment"), required=False, choices=[("", _("Any")), *SENTIMENTS.items()]
    )
    kind = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[
            ("", _("All but spam")),
            ("questions", _("Questions")),
            ("unanswered", _("Unanswered")),
            ("corrected", _("Corrected")),
            ("spam", _("Spam")),
            ("all", _("Everything")),
        ],
    )
    since = forms.DateField(
        label=_("From"), required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))
    order = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[("", _("Most liked")), ("newest", _("Newest")), ("oldest", _("Oldest"))],
    )


class ThreadForm(PageForm):
    thread = forms.CharField()


class CorrectionForm(forms.Form):
    platform = forms.CharField(strip=False)
    comment_id = forms.CharField(strip=False)
    sentiment = forms.ChoiceField(choices=list(SENTIMENTS.items()))


class GrantForm(forms.Form):
    kind = forms.ChoiceField(choices=[("creator", ""), ("video", "")])
    platform = forms.CharField(strip=False, max_length=200)
    target_id = forms.CharField(strip=False, max_length=1000)
    may_correct = forms.BooleanField(required=False)
