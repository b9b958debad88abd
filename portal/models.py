"""Members, what they may see, and what they have been told."""

import uuid
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _


class Status(models.TextChoices):
    UNCONFIRMED = "unconfirmed", _("Address not confirmed")
    PENDING = "pending", _("Waiting")
    APPROVED = "approved", _("Approved")
    REFUSED = "refused", _("Refused")
    SUSPENDED = "suspended", _("Suspended")


class Digest(models.TextChoices):
    DAILY = "daily", _("Every day")
    WEEKLY = "weekly", _("Every Monday")
    OFF = "off", _("Never")


class AlertKind(models.TextChoices):
    SURGE = "surge", _("Negative surge")
    BREAKOUT = "breakout", _("Breakout")
    WORD = "word", _("Watched word")
    REMOVED = "removed", _("Video removed")
    COVERAGE = "coverage", _("Comments closed or unreadable")
    STALE = "stale", _("Stale data")
    COPY = "copy", _("Copy found")


class Topic(models.TextChoices):
    """What a mail is about. A member can unsubscribe from all but the first."""

    ACCOUNT = "account", _("Your account")
    ALERTS = "alerts", _("Alerts")
    DIGEST = "digest", _("Digest")
    EXCHANGE = "exchange", _("Notices from the exchange")
    OPERATIONS = "operations", _("Failed runs, held batches and requests")


class Changeable(models.Model):
    class Meta:
        abstract = True

    def change(self, **values: Any) -> None:
        """Save these fields alone, so that what another process changed meanwhile is kept."""
        for name, value in values.items():
            setattr(self, name, value)
        self.save(update_fields=list(values))


class Member(AbstractBaseUser, Changeable):  # type: ignore[misc]  # Each has a Meta.
    """Anyone can sign in, but only an approved member gets past the page that says why not."""

    USERNAME_FIELD = EMAIL_FIELD = "email"

    # Always in lower case.
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=80)
    introduction = models.TextField(blank=True)
    joined_at = models.DateTimeField(auto_now_add=True)
    status = models.TextField(choices=Status, default=Status.UNCONFIRMED)
    is_admin = models.BooleanField(default=False)

    language = models.TextField(choices=settings.LANGUAGES, default="en")
    digest = models.TextField(choices=Digest, default=Digest.DAILY)
    muted_alerts = models.JSONField(default=list)
    watched_words = models.JSONField(default=list)
    hears_of_exchange = models.BooleanField(default=True)
    hears_of_operations = models.BooleanField(default=True)

    objects: ClassVar[BaseUserManager["Member"]] = BaseUserManager()

    @property
    def is_approved(self) -> bool:
        return bool(self.status == Status.APPROVED)


class Grant(models.Model):
    """Shows a member one video, or every video of one creator."""

    member = models.ForeignKey(Member, models.CASCADE)
    kind = models.TextField(choices=[("creator", _("Creator")), ("video", _("Video"))])
    platform = models.TextField()
    target_id = models.TextField()
    # A correction changes the numbers for everyone, so a rival's work is for reading only.
    may_correct = models.BooleanField(default=True)

    class Meta:
        unique_together = ("member", "kind", "platform", "target_id")


class FollowRequest(models.Model):
    member = models.ForeignKey(Member, models.CASCADE)
    url = models.TextField()
    is_own = models.BooleanField()
    status = models.TextField(choices=Status, default=Status.PENDING)
    asked_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[models.Manager["FollowRequest"]] = models.Manager()

    class Meta:
        unique_together = ("member", "url")


class Alert(models.Model):
    """An event that a member has been told of. Its key keeps it from being told again."""

    member = models.ForeignKey(Member, models.CASCADE)
    kind = models.TextField(choices=AlertKind)
    key = models.TextField()
    platform = models.TextField()
    # Empty when it is about a whole platform.
    video_id = models.TextField()
    day = models.DateField()
    # The numbers in its sentence. No comment is kept here.
    facts = models.JSONField()

    class Meta:
        unique_together = ("member", "kind", "key")


class Mail(models.Model):
    """The outbox. A row outlives its sending, emptied, so that its key is never used again."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    member = models.ForeignKey(Member, models.CASCADE)
    topic = models.TextField(choices=Topic)
    key = models.TextField()
    subject = models.TextField()
    text = models.TextField()
    html = models.TextField()
    # PNG files in Base64, in the order of the HTML's `cid:` numbers.
    pictures = models.JSONField(default=list)
    queued_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True, db_index=True)
    refusal_count = models.IntegerField(default=0)
    last_error = models.TextField(blank=True)

    objects: ClassVar[models.Manager["Mail"]] = models.Manager()

    class Meta:
        unique_together = ("member", "topic", "key")
