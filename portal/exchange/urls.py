"""The exchange's addresses. A playlist names its key and segments relative to itself."""

from django.urls import include, path

from portal.access import ADMIN_PREFIX
from portal.exchange.views import licences, media, works

_work_patterns = [
    path("", works.work, name="work"),
    path("edit/", works.edit, name="edit-work"),
    path("offer/", works.offer, name="make-offer"),
    path("remove/", works.remove, name="remove-work"),
    path("poster.jpg", media.poster, name="work-poster"),
    path("preview.mp4", media.preview, name="work-preview"),
]
_licence_patterns = [
    path("", licences.licence, name="licence"),
    path("settle/", licences.settle, name="settle"),
    path("stream.m3u8", media.playlist, name="playlist"),
    path("<int:number>.ts", media.segment, name="segment"),
    path("key", media.key, name="stream-key"),
    path("download/", media.download, name="download"),
]

urlpatterns = [
    path("exchange/", works.catalogue, name="exchange"),
    path("exchange/mine/", works.mine, name="my-works"),
    path("exchange/upload/", works.upload, name="upload"),
    path("exchange/works/<uuid:work_id>/", include(_work_patterns)),
    path("exchange/offers/<int:offer_id>/close/", works.close_offer, name="close-offer"),
    path("exchange/offers/<int:offer_id>/ask/", licences.ask, name="ask"),
    path("exchange/licences/", licences.licences, name="licences"),
    path("exchange/licences/<uuid:licence_id>/", include(_licence_patterns)),
    path("exchange/record/", licences.record, name="record"),
    path(f"{ADMIN_PREFIX}exchange/", works.review, name="review"),
    path(f"{ADMIN_PREFIX}exchange/<uuid:work_id>/release/", works.release, name="release"),
]
