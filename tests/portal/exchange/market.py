"""Short ways to a work, an offer and a licence, through the site's own pages."""

import io
from datetime import timedelta

import av
import numpy as np
from django.urls import reverse
from django.utils import timezone

from portal.exchange import processing
from portal.exchange.models import Entry, Licence, Offer, Stage, Work
from tests.portal import people

TERMS = {"right": "view", "payment": "price", "price": "120", "currency": "CNY", "day_count": 30}


class Trader:
    def __init__(self, name, creator=None, **fields):
        self.member = people.member(name, creator, **fields)
        self.browser = people.browser(self.member)

    def get(self, name, row=None, *more, **options):
        return self.browser.get(reverse(name, args=[row.pk, *more] if row else []), **options)

    def page(self, name, row=None, **query):
        return people.page(self.browser, reverse(name, args=[row.pk] if row else []), **query)

    def post(self, name, row=None, **form):
        return self.browser.post(reverse(name, args=[row.pk] if row else []), form, follow=True)

    def upload(self, content, name="clip.mp4", **form):
        file = io.BytesIO(content)
        file.name = name
        return self.post("upload", **{"title": "Night market", "file": file} | form)

    def publish(self, content, **form):
        self.upload(content, **form)
        processing.prepare_uploads()
        return Work.objects.latest("uploaded_at")

    def listed(self, title="Night market", **fields):
        """A work with no files, for tests of deals alone."""
        values = {"stage": Stage.LISTED, "duration_seconds": 5} | fields
        return Work.objects.create(owner=self.member, title=title, **values)

    def offer(self, work, **terms):
        assert "Offered." in self.post("make-offer", work, **TERMS | terms).text
        return Offer.objects.latest("pk")

    def ask(self, offer, **form):
        assert "Asked." in self.post("ask", offer, **form).text
        return Licence.objects.latest("requested_at")

    def settle(self, licence, deed):
        response = self.post("settle", licence, deed=deed)
        licence.refresh_from_db()
        return response

    def license(self, work, to, **terms):
        self.settle(licence := to.ask(self.offer(work, **terms)), "accept")
        return licence


def run_out(licence):
    Licence.objects.filter(pk=licence.pk).update(ends_at=timezone.now() - timedelta(seconds=1))


def events_of(licence):
    entries = Entry.objects.filter(licence_id=licence.pk).order_by("pk")
    return list(entries.values_list("event", flat=True))


def stored_files(settings):
    return {path for path in (settings.home / "exchange").rglob("*") if path.is_file()}


def frames_in(content):
    """Whatever FFmpeg can make of some bytes."""
    frames = []
    try:
        with av.open(io.BytesIO(content), options={"protocol_whitelist": "none"}) as container:
            frames.extend(frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))
    except (av.FFmpegError, IndexError):
        pass
    return np.array(frames)
