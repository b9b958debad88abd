"""Every address of the site. `portal.access` decides who may open each."""

from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path
from django.views.i18n import set_language

from portal.access import ADMIN_PREFIX, approval_not_required
from portal.forms import SignInForm
from portal.views import (
    accounts,
    administration,
    comments,
    copies,
    covers,
    notices,
    preferences,
    results,
    topics,
)

_sign_in = auth.LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)

_admin_patterns = [
    path("", administration.members, name="members"),
    path("members/<int:member_id>/", administration.member, name="member"),
    path("members/<int:member_id>/status/", administration.decide, name="decide"),
    path("members/<int:member_id>/grants/", administration.grant, name="grant"),
    path("grants/<int:grant_id>/revoke/", administration.revoke, name="revoke"),
    path("requests/<int:request_id>/", administration.answer, name="answer"),
]

urlpatterns = [
    path("", results.overview, name="overview"),
    path("videos/", results.videos, name="videos"),
    path("video/", results.video, name="video"),
    path("compare/", results.compare, name="compare"),
    path("topics/", topics.topics, name="topics"),
    path("topics/judge/", topics.judge, name="judge-topic"),
    path("copies/", copies.copies, name="copies"),
    path("copies/still/", copies.still, name="copy-still"),
    path("comments/", comments.explorer, name="comments"),
    path("comments/thread/", comments.thread, name="thread"),
    path("comments/correct/", comments.correct, name="correct"),
    re_path(r"^comments\.(?P<extension>csv|xlsx)$", comments.export, name="export"),
    path("cover/", covers.cover, name="cover"),
    path("follow/", preferences.follow, name="follow"),
    path("settings/", preferences.preferences, name="preferences"),
    path("settings/password/", accounts.ChangePasswordView.as_view(), name="change-password"),
    path("unsubscribe/<token>/", preferences.unsubscribe, name="unsubscribe"),
    path("register/", accounts.register, name="register"),
    path("mail-sent/", accounts.mail_sent, name="mail-sent"),
    path("confirm/<int:member_id>/<token>/", accounts.confirm, name="confirm"),
    path("account/", accounts.standing, name="standing"),
    path("sign-in/", _sign_in, name="sign-in"),
    path("sign-out/", approval_not_required(auth.LogoutView.as_view()), name="sign-out"),
    path("password/", accounts.forgotten_password, name="forgotten-password"),
    path("password/<uidb64>/<token>/", accounts.NewPasswordView.as_view(), name="new-password"),
    path("language/", login_not_required(set_language), name="language"),
    path("", include("portal.exchange.urls")),
    path(ADMIN_PREFIX, include(_admin_patterns)),
]

handler400 = notices.bad_request
handler403 = notices.forbidden
handler404 = notices.not_found
handler500 = notices.server_error
