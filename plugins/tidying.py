"""The night's part in erasure and retention."""

from functools import partial

from storage import erasure, retention
from storage.compaction import Parser
from storage.connections import has_table
from storage.settings import Settings


def withdraw_posts(settings: Settings, parse: Parser) -> None:
    """Between loading and building, so that tonight's marts go without them."""
    erasure.clear(settings, parse)
    retention.expire_texts(settings, parse)


def tidy_up(settings: Settings, parse: Parser) -> None:
    """After publishing."""
    retention.trim_logs(settings)
    retention.trim_airflow_history(settings)
    retention.discard_leftovers(settings)
    retention.compact_pages(settings, parse)
    if erasure_ids := erasure.awaiting_finish(settings):
        if has_table(settings, "app.portal_mail"):
            _withdraw_mail_with_quotes()
        erasure.finish(settings, erasure_ids, partial(_unlearn, settings))


def _unlearn(settings: Settings, texts: set[str], were_labels: bool) -> None:
    if settings.models_dir.exists():
        from ml.sentiment.unlearning import unlearn

        unlearn(settings.models_dir, texts, were_labels=were_labels)


def _withdraw_mail_with_quotes() -> None:
    """The next mail run writes it again, from the marts as they are now."""
    from portal.bootstrap import start_django

    start_django()
    from portal.mail.subscriptions import withdraw_mail
    from portal.models import Member, Topic

    for member in Member.objects.all():
        withdraw_mail(member, Topic.ALERTS, Topic.DIGEST)
