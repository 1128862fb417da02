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
            name="LtiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private_key", models.TextField()),
                ("public_key", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="LtiNonce",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="LtiRegistrationLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("origin", models.CharField(max_length=255)),
                ("trusts_numbers", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
            ],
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
        ),
        migrations.CreateModel(
            name="LtiMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("email", models.TextField(blank=True)),
                ("number", models.CharField(blank=True, db_index=True, max_length=255)),
                (
                    "lms_role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("instructor", "Instructor"),
                            ("rater", "Rater"),
                            ("student", "Student"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "launched_role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("instructor", "Instructor"),
                            ("rater", "Rater"),
                            ("student", "Student"),
                        ],
                        max_length=20,
                    ),
                ),
                ("overridden", models.BooleanField(default=False)),
                ("places", models.JSONField(default=dict)),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="evenmark_assessment.lticontext",
                    ),
                ),
                (
                    "identity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.ltiidentity",
                    ),
                ),
            ],
        ),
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
                ("waiting_deployment_ids", models.JSONField(default=list)),
                ("login_url", models.TextField()),
                ("token_url", models.TextField()),
                ("token_audience", models.TextField(blank=True)),
                ("keys_url", models.TextField()),
                ("admitted", models.BooleanField(default=False)),
                ("origins", models.JSONField(default=list)),
                ("trusts_numbers", models.BooleanField(default=True)),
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
        migrations.AddField(
            model_name="lticontext",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="contexts",
                to="evenmark_assessment.ltiplatform",
            ),
        ),
        migrations.CreateModel(
            name="Passback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(blank=True, max_length=35)),
                ("top", models.DecimalField(decimal_places=2, default=100, max_digits=24)),
                ("own_column", models.TextField(blank=True)),
                ("deleted_columns", models.JSONField(default=list)),
                ("planned_columns", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "exam",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.exam",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evenmark_core.job",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("no_account", "No LMS account"),
                            ("nothing", "Nothing to send"),
                        ],
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=255)),
                ("value", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("out_of", models.DecimalField(decimal_places=2, max_digits=24, null=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("cells", models.JSONField(default=list)),
                ("submitted", models.JSONField(default=list)),
                ("sent_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "examinee",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.examinee",
                    ),
                ),
                (
                    "passback",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="evenmark_assessment.passback",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RosterSync",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("outcome", models.JSONField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "context",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.lticontext",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_core.job",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="ltiidentity",
            constraint=models.UniqueConstraint(
                models.F("issuer"), models.F("subject"), name="evenmark_lti_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltilink",
            constraint=models.UniqueConstraint(
                models.F("context"), models.F("link_id"), name="evenmark_lti_link"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltimember",
            constraint=models.UniqueConstraint(
                models.F("context"), models.F("identity"), name="evenmark_lti_member"
            ),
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
