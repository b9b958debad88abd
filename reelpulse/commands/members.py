"""`members`: the site's administrators, its members and its mail."""

import sys
from functools import partial
from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr
from storage.errors import ReelpulseError

app = typer.Typer(help="The members' site: its people and its mail.", no_args_is_help=True)


@app.command("add-admin")
def add_admin(
    email: str, name: Annotated[str, typer.Option(help="Shown on the site.")] = "Administrator"
) -> None:
    """Make an administrator, new or of a member. The password is asked for, or piped in."""
    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    open_site()
    from portal.forms import RegistrationForm
    from portal.models import Member, Status

    form = RegistrationForm({"email": email, "name": name, "password": password})
    for field, problems in form.errors.items():
        raise ReelpulseError(f"Give another {field}. {problems[0]}")
    admin = Member.objects.get_or_create({"name": name}, email=form.cleaned_data["email"])[0]
    admin.set_password(password)
    admin.change(password=admin.password, is_admin=True, status=Status.APPROVED)
    stderr.print(f"{admin.email} is an administrator. `reelpulse up` serves the site.")


@app.command("list")
def list_members(output_format: FormatOption = Format.TABLE) -> None:
    """List everyone who has registered."""
    open_site()
    from portal.models import Member

    columns = ("email", "name", "status", "is_admin", "digest")
    print_rows(columns, Member.objects.order_by("pk").values_list(*columns), output_format)


@app.command()
def remove(email: str) -> None:
    """Delete an account, with its grants, mail and works. Corrections and the record stay."""
    open_site()
    from portal.exchange.deals import delete_account
    from portal.exchange.record import queue_notices
    from portal.models import Member

    if (member := Member.objects.filter(email=email.lower()).first()) is None:
        raise ReelpulseError(f"{email} has no account: see `reelpulse members list`.")
    ended_count = delete_account(member)
    queue_notices()
    stderr.print(f"{email} is removed. Licences ended: {ended_count}.")


@app.command()
def outbox(output_format: FormatOption = Format.TABLE) -> None:
    """List the mail that has not been sent, with its text and links."""
    open_site()
    from portal.models import Mail

    waiting = Mail.objects.filter(sent_at=None).order_by("queued_at")
    rows = waiting.values_list("queued_at", "member__email", "subject", "last_error", "text")
    print_rows(("queued_at", "to", "subject", "last_error", "text"), rows, output_format)


@app.command()
def mail(
    retry: Annotated[
        bool, typer.Option("--retry", help="Also try the mail that was refused too often.")
    ] = False,
) -> None:
    """Write and send the mail that is due, as the mail DAG does. Nothing is sent twice."""
    open_site()
    from django.utils import timezone

    from portal.jobs import run_all
    from portal.mail.delivery import deliver, retry_refused
    from portal.mail.operations import queue_failures
    from portal.mail.results import queue_results

    if retry:
        retry_refused()
    writers = {"Writing to operators": queue_failures, "Writing to members": queue_results}
    try:
        queued_count = run_all({name: partial(w, timezone.now()) for name, w in writers.items()})
    finally:
        sent_count = deliver()
    stderr.print(f"Mail written: {queued_count}. Sent: {sent_count}.")


def open_site() -> None:
    """Django's models can be imported only after this."""
    from portal.bootstrap import start_django
    from reelpulse.services.stores import open_home

    open_home()
    start_django()
