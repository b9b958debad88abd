"""Members, grants, requests, alerts and the outbox."""

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = (
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=80)),
                ("introduction", models.TextField(blank=True)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("unconfirmed", "Address not confirmed"),
                            ("pending", "Waiting"),
                            ("approved", "Approved"),
                            ("refused", "Refused"),
                            ("suspended", "Suspended"),
                        ],
                        default="unconfirmed",
                    ),
                ),
                ("is_admin", models.BooleanField(default=False)),
                (
                    "language",
                    models.TextField(
                        choices=[("zh-hans", "中文"), ("en", "English")], default="en"
                    ),
                ),
                (
                    "digest",
                    models.TextField(
                        choices=[
                            ("daily", "Every day"),
                            ("weekly", "Every Monday"),
                            ("off", "Never"),
                        ],
                        default="daily",
                    ),
                ),
                ("muted_alerts", models.JSONField(default=list)),
                ("watched_words", models.JSONField(default=list)),
                ("hears_of_operations", models.BooleanField(default=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("surge", "Negative surge"),
                            ("breakout", "Breakout"),
                            ("word", "Watched word"),
                            ("removed", "Video removed"),
                            ("coverage", "Comments closed or unreadable"),
                            ("stale", "Stale data"),
                        ]
                    ),
                ),
                ("key", models.TextField()),
                ("platform", models.TextField()),
                ("video_id", models.TextField()),
                ("day", models.DateField()),
                ("facts", models.JSONField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "unique_together": {("member", "kind", "key")},
            },
        ),
        migrations.CreateModel(
            name="FollowRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("is_own", models.BooleanField()),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("unconfirmed", "Address not confirmed"),
                            ("pending", "Waiting"),
                            ("approved", "Approved"),
                            ("refused", "Refused"),
                            ("suspended", "Suspended"),
                        ],
                        default="pending",
                    ),
                ),
                ("asked_at", models.DateTimeField(auto_now_add=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "unique_together": {("member", "url")},
            },
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.TextField(choices=[("creator", "Creator"), ("video", "Video")])),
                ("platform", models.TextField()),
                ("target_id", models.TextField()),
                ("may_correct", models.BooleanField(default=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "unique_together": {("member", "kind", "platform", "target_id")},
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "topic",
                    models.TextField(
                        choices=[
                            ("account", "Your account"),
                            ("alerts", "Alerts"),
                            ("digest", "Digest"),
                            ("operations", "Failed runs, held batches and requests"),
                        ]
                    ),
                ),
                ("key", models.TextField()),
                ("subject", models.TextField()),
                ("text", models.TextField()),
                ("html", models.TextField()),
                ("pictures", models.JSONField(default=list)),
                ("queued_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(db_index=True, null=True)),
                ("refusal_count", models.IntegerField(default=0)),
                ("last_error", models.TextField(blank=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "unique_together": {("member", "topic", "key")},
            },
        ),
    )
