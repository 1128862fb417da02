import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evenmark_assessment", "0004_exams"),
        ("evenmark_core", "0003_lms"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LtiPlatform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("issuer", models.CharField(max_length=255)),
                ("client_id", models.CharField(max_length=255)),
                ("deployment_ids", models.JSONField(default=list)),
                ("login_url", models.TextField()),
                ("token_url", models.TextField()),
                ("token_audience", models.TextField(blank=True)),
                ("keys_url", models.TextField()),
                ("admitted", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["name", "pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("issuer"), models.F("client_id"), name="evenmark_lti_client"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LtiContext",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment_id", models.CharField(max_length=255)),
                ("context_id", models.CharField(max_length=255)),
                ("roster_url", models.TextField(blank=True)),
                ("line_items_url", models.TextField(blank=True)),
                ("scopes", models.JSONField(default=list)),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_core.course",
                    ),
                ),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contexts",
                        to="evenmark_assessment.ltiplatform",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LtiIdentity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=255)),
                ("subject", models.CharField(max_length=255)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("issuer"), models.F("subject"), name="evenmark_lti_subject"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LtiLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link_id", models.CharField(max_length=255)),
                ("line_item_url", models.TextField(blank=True)),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="evenmark_assessment.lticontext",
                    ),
                ),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_links",
                        to="evenmark_assessment.exam",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("context"), models.F("link_id"), name="evenmark_lti_link"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="lticontext",
            constraint=models.UniqueConstraint(
                models.F("platform"),
                models.F("deployment_id"),
                models.F("context_id"),
                name="evenmark_lti_context",
            ),
        ),
    ]
