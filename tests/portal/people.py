"""Members, and their browsers."""

from django.contrib.auth.hashers import make_password
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from crawlers.sites import identify
from portal.exchange.views.support import WAKE
from portal.forms import IDENTIFY
from portal.models import Grant, Member, Status

PASSWORD = "quiet river 77"
PHONE = {"width": 375, "height": 740}


def member(name="mei", creator="mei", **fields):
    fields = {"status": Status.APPROVED, "password": make_password(PASSWORD)} | fields
    made = Member.objects.create(email=f"{name}@example.com", name=name, **fields)
    if creator:
        Grant.objects.create(member=made, kind="creator", platform="bilibili", target_id=creator)
    return made


def admin(**fields):
    return member("admin", None, is_admin=True, **fields)


def browser(signed_in=None, **options):
    client = Client(HTTP_HOST="localhost", **{IDENTIFY: identify, WAKE: lambda: None} | options)
    if signed_in:
        client.force_login(signed_in, "django.contrib.auth.backends.ModelBackend")
    return client


def page(client, path, **query):
    response = client.get(path, query)
    assert response.status_code == 200, path
    return LexborHTMLParser(response.text)


def texts(document, selector):
    return [node.text() for node in document.css(selector)]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, email):
    page.goto("/")
    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
