"""Adds the alert for a copy."""

from django.db import migrations, models

_KINDS = [
    ("surge", "Negative surge"),
    ("breakout", "Breakout"),
    ("word", "Watched word"),
    ("removed", "Video removed"),
    ("coverage", "Comments closed or unreadable"),
    ("stale", "Stale data"),
    ("copy", "Copy found"),
]


class Migration(migrations.Migration):
    dependencies = (("portal", "0002_exchange"),)

    operations = (
        migrations.AlterField("alert", "kind", models.TextField(choices=_KINDS)),
        # Whoever had turned every alert off wants none of a new kind either.
        migrations.RunSQL("""
            update app.portal_member set muted_alerts = muted_alerts || '["copy"]'
            where muted_alerts @> '["surge", "breakout", "word", "removed", "coverage", "stale"]'
        """),
    )
