"""Works that are one footage, and an end to retrying what cannot be transcoded."""

from django.db import migrations, models

_EVENTS = [
    ("uploaded", "Uploaded"),
    ("failed", "Upload could not be used"),
    ("held", "Upload held for review"),
    ("listed", "Added to the catalogue"),
    ("removed", "Work removed"),
    ("sighted", "Copy found elsewhere"),
    ("offered", "Offer made"),
    ("closed", "Offer withdrawn"),
    ("requested", "Licence requested"),
    ("accepted", "Licence granted"),
    ("refused", "Request refused"),
    ("withdrawn", "Request withdrawn"),
    ("lapsed", "Request expired unanswered"),
    ("revoked", "Licence revoked"),
    ("expired", "Licence expired"),
    ("marked", "Download ready"),
    ("unmarked", "Download could not be made"),
    ("key_released", "Playback key released"),
    ("downloaded", "Downloaded"),
]


class Migration(migrations.Migration):
    dependencies = (("portal", "0003_copy_alerts"),)

    operations = (
        migrations.AddField("work", "twins", models.ManyToManyField("portal.work")),
        migrations.AddField("licence", "has_failed", models.BooleanField(default=False)),
        migrations.AlterField("entry", "event", models.TextField(choices=_EVENTS)),
        # These counts include attempts that a full disk or a lost file cut short.
        migrations.RunSQL(
            [
                "update portal_work set attempt_count = 0",
                "update portal_licence set attempt_count = 0",
            ]
        ),
    )
