"""The exchange: works, offers, licences, sightings and the record."""

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# The site's role may write all of the site's tables, so a trigger guards this one.
_APPEND_ONLY = """
    create function refuse_to_change_the_record() returns trigger language plpgsql as $$
    begin
        raise insufficient_privilege using message = 'The exchange''s record is append-only.';
    end $$;
    create trigger append_only before update or delete on portal_entry
    for each statement execute function refuse_to_change_the_record();
"""


class Migration(migrations.Migration):
    dependencies = (("portal", "0001_members"),)

    operations = (
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
                (
                    "event",
                    models.TextField(
                        choices=[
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
                            ("key_released", "Playback key released"),
                            ("downloaded", "Downloaded"),
                        ]
                    ),
                ),
                ("work_id", models.UUIDField(db_index=True)),
                ("title", models.TextField()),
                ("owner_id", models.BigIntegerField(db_index=True)),
                ("owner_name", models.TextField()),
                ("licence_id", models.UUIDField(db_index=True, null=True)),
                ("licensee_id", models.BigIntegerField(db_index=True, null=True)),
                ("licensee_name", models.TextField(blank=True)),
                ("actor_id", models.BigIntegerField(null=True)),
                ("facts", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="hears_of_exchange",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="mail",
            name="topic",
            field=models.TextField(
                choices=[
                    ("account", "Your account"),
                    ("alerts", "Alerts"),
                    ("digest", "Digest"),
                    ("exchange", "Notices from the exchange"),
                    ("operations", "Failed runs, held batches and requests"),
                ]
            ),
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("description", models.TextField(blank=True)),
                ("figures_of", models.TextField(blank=True)),
                ("uploaded_at", models.DateTimeField(auto_now_add=True)),
                (
                    "stage",
                    models.TextField(
                        choices=[
                            ("waiting", "Being prepared"),
                            ("held", "Held for review"),
                            ("listed", "In the catalogue"),
                            ("failed", "Could not be used"),
                            ("removed", "Removed"),
                        ],
                        default="waiting",
                    ),
                ),
                ("attempt_count", models.IntegerField(default=0)),
                ("fault", models.TextField(blank=True)),
                ("duration_seconds", models.FloatField(null=True)),
                ("shared_seconds", models.FloatField(null=True)),
                ("fingerprint_version", models.TextField(blank=True)),
                ("compared_with", models.TextField(blank=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "resembles",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="portal.work",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "right",
                    models.TextField(choices=[("view", "View"), ("download", "View and download")]),
                ),
                ("day_count", models.IntegerField()),
                ("is_exclusive", models.BooleanField()),
                ("price", models.DecimalField(decimal_places=2, max_digits=11, null=True)),
                ("currency", models.TextField(blank=True)),
                ("is_open", models.BooleanField(default=True)),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="offers",
                        to="portal.work",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("platform", models.TextField()),
                ("video_id", models.TextField()),
                ("shared_seconds", models.FloatField()),
                ("is_told", models.BooleanField(default=False)),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="portal.work"
                    ),
                ),
            ],
            options={
                "unique_together": {("work", "platform", "video_id")},
            },
        ),
        migrations.CreateModel(
            name="Licence",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("is_exclusive", models.BooleanField()),
                ("note", models.TextField(blank=True)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("requested", "Waiting"),
                            ("active", "In force"),
                            ("refused", "Refused"),
                            ("withdrawn", "Withdrawn"),
                            ("revoked", "Revoked"),
                            ("expired", "Expired"),
                        ],
                        default="requested",
                    ),
                ),
                ("requested_at", models.DateTimeField(auto_now_add=True)),
                ("ends_at", models.DateTimeField()),
                ("has_copy", models.BooleanField(default=False)),
                ("attempt_count", models.IntegerField(default=0)),
                (
                    "licensee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "offer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="portal.offer"
                    ),
                ),
                (
                    "swapped_for",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="portal.work",
                    ),
                ),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="portal.work"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_exclusive", True), ("state", "active")),
                        fields=("work",),
                        name="one_exclusive_licence",
                    )
                ],
            },
        ),
        migrations.RunSQL([_APPEND_ONLY]),
    )
