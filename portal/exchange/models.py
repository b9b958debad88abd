"""Works, the terms they are offered on, licences, and the record of it all."""

import uuid
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from portal.exchange.sealing import WorkFiles
from portal.models import Changeable, Member


class Stage(models.TextChoices):
    WAITING = "waiting", _("Being prepared")
    HELD = "held", _("Held for review")
    LISTED = "listed", _("In the catalogue")
    FAILED = "failed", _("Could not be used")
    REMOVED = "removed", _("Removed")


# The stages at which a work has files.
STORED = (Stage.WAITING, Stage.HELD, Stage.LISTED)


class Right(models.TextChoices):
    VIEW = "view", _("View")
    DOWNLOAD = "download", _("View and download")


class State(models.TextChoices):
    REQUESTED = "requested", _("Waiting")
    ACTIVE = "active", _("In force")
    REFUSED = "refused", _("Refused")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    REVOKED = "revoked", _("Revoked")
    EXPIRED = "expired", _("Expired")


OPEN = (State.REQUESTED, State.ACTIVE)


class Event(models.TextChoices):
    UPLOADED = "uploaded", _("Uploaded")
    FAILED = "failed", _("Upload could not be used")
    HELD = "held", _("Upload held for review")
    LISTED = "listed", _("Added to the catalogue")
    REMOVED = "removed", _("Work removed")
    SIGHTED = "sighted", _("Copy found elsewhere")
    OFFERED = "offered", _("Offer made")
    CLOSED = "closed", _("Offer withdrawn")
    REQUESTED = "requested", _("Licence requested")
    ACCEPTED = "accepted", _("Licence granted")
    REFUSED = "refused", _("Request refused")
    WITHDRAWN = "withdrawn", _("Request withdrawn")
    LAPSED = "lapsed", _("Request expired unanswered")
    REVOKED = "revoked", _("Licence revoked")
    EXPIRED = "expired", _("Licence expired")
    MARKED = "marked", _("Download ready")
    UNMARKED = "unmarked", _("Download could not be made")
    KEY_RELEASED = "key_released", _("Playback key released")
    DOWNLOADED = "downloaded", _("Downloaded")


class Work(Changeable):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(Member, models.CASCADE)
    title = models.TextField()
    description = models.TextField(blank=True)
    # The key of the owner's published video whose figures are shown. Empty shares none.
    figures_of = models.TextField(blank=True)
    uploaded_at = models.DateTimeField(auto_now_add=True)
    stage = models.TextField(choices=Stage, default=Stage.WAITING)
    attempt_count = models.IntegerField(default=0)
    fault = models.TextField(blank=True)
    duration_seconds = models.FloatField(null=True)
    # Why it is held.
    resembles = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    shared_seconds = models.FloatField(null=True)
    # Its owner's other works that are mostly the same footage. Exclusive rights cover them all.
    twins: "models.ManyToManyField[Work, Any]" = models.ManyToManyField("self")
    fingerprint_version = models.TextField(blank=True)
    # A digest of the collected clips that it was last compared with.
    compared_with = models.TextField(blank=True)

    objects: ClassVar[models.Manager["Work"]] = models.Manager()

    @property
    def files(self) -> WorkFiles:
        return WorkFiles(settings.REELPULSE, self.pk)

    @property
    def is_in_catalogue(self) -> bool:
        return self.stage == Stage.LISTED and self.owner.is_approved

    def with_twins(self) -> list["Work"]:
        return [self, *Work.objects.filter(twins=self)]


class Offer(Changeable):
    """Its terms never change, so a request means what its maker read."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="offers")
    right = models.TextField(choices=Right)
    day_count = models.IntegerField()
    is_exclusive = models.BooleanField()
    # None asks for a swap.
    price = models.DecimalField(max_digits=11, decimal_places=2, null=True)
    currency = models.TextField(blank=True)
    is_open = models.BooleanField(default=True)

    objects: ClassVar[models.Manager["Offer"]] = models.Manager()


class Licence(Changeable):
    """From its request to its end. A swap is two of them, under one offer."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    offer = models.ForeignKey(Offer, models.CASCADE)
    work = models.ForeignKey(Work, models.CASCADE)
    licensee = models.ForeignKey(Member, models.CASCADE)
    swapped_for = models.ForeignKey(Work, models.CASCADE, null=True, related_name="+")
    is_exclusive = models.BooleanField()
    note = models.TextField(blank=True)
    state = models.TextField(choices=State, default=State.REQUESTED)
    requested_at = models.DateTimeField(auto_now_add=True)
    # Of the request while that waits, and then of the licence.
    ends_at = models.DateTimeField()
    has_copy = models.BooleanField(default=False)
    # Making its download was given up.
    has_failed = models.BooleanField(default=False)
    attempt_count = models.IntegerField(default=0)

    objects: ClassVar[models.Manager["Licence"]] = models.Manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["work"],
                condition=Q(state=State.ACTIVE, is_exclusive=True),
                name="one_exclusive_licence",
            ),
        )

    @property
    def standing(self) -> State:
        """Its state by the clock, whether or not a run has noted its end."""
        is_over = self.state in OPEN and self.ends_at <= timezone.now()
        return State.EXPIRED if is_over else State(self.state)

    @property
    def is_ready(self) -> bool:
        """Its download is there. A backup can hold the row without the file."""
        return self.has_copy and self.work.files.copy(self.pk).path.exists()


def live_licences() -> models.QuerySet[Licence]:
    return Licence.objects.filter(state=State.ACTIVE, ends_at__gt=timezone.now())


class Sighting(models.Model):
    """A collected video that holds part of a work."""

    work = models.ForeignKey(Work, models.CASCADE)
    platform = models.TextField()
    video_id = models.TextField()
    # 0 once it has stopped matching.
    shared_seconds = models.FloatField()
    is_told = models.BooleanField(default=False)

    objects: ClassVar[models.Manager["Sighting"]] = models.Manager()

    class Meta:
        unique_together = ("work", "platform", "video_id")


class Entry(models.Model):
    """A line of the record. A trigger refuses any change, so it refers to nothing that can go."""

    at = models.DateTimeField(auto_now_add=True, db_index=True)
    event = models.TextField(choices=Event)
    work_id = models.UUIDField(db_index=True)
    title = models.TextField()
    owner_id = models.BigIntegerField(db_index=True)
    owner_name = models.TextField()
    licence_id = models.UUIDField(null=True, db_index=True)
    licensee_id = models.BigIntegerField(null=True, db_index=True)
    licensee_name = models.TextField(blank=True)
    # None when nobody did it: the clock, or a run.
    actor_id = models.BigIntegerField(null=True)
    facts = models.JSONField(default=dict)

    objects: ClassVar[models.Manager["Entry"]] = models.Manager()
