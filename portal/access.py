"""Who may open what. A view that says nothing is for approved members."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from portal.models import Member

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

# The address of every administrator's page starts so.
ADMIN_PREFIX = "admin/"


def member_of(request: HttpRequest) -> Member:
    return cast(Member, request.user)


def approval_not_required(view: View) -> View:
    view.approval_required = False  # type: ignore[attr-defined]
    return view


class MembersOnlyMiddleware(LoginRequiredMiddleware):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponseBase | None:
        if not getattr(view, "login_required", True):
            return None
        if not request.user.is_authenticated:
            return self.handle_no_permission(request, view)
        member = member_of(request)
        if getattr(view, "approval_required", True) and not member.is_approved:
            return redirect("standing")
        if request.path_info.startswith(f"/{ADMIN_PREFIX}") and not member.is_admin:
            raise PermissionDenied
        return None
