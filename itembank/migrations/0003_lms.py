import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import itembank.models.drills


class Migration(migrations.Migration):
    dependencies = [
        ("evenmark_core", "0003_lms"),
        ("evenmark_itembank", "0002_proposal_own_tree"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("student", models.BigIntegerField()),
                ("credit", models.FloatField()),
                ("chosen", models.TextField(blank=True)),
                ("typed", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="AnswerImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author_name", models.TextField(blank=True, verbose_name="by")),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("name", models.CharField(max_length=255)),
                ("digest", models.CharField(max_length=32)),
                ("student_count", models.PositiveIntegerField()),
                ("item_count", models.PositiveIntegerField()),
                ("answer_count", models.PositiveIntegerField()),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="AnswerUpload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assembly",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("holds_items", models.BooleanField(default=True)),
                ("asked", models.JSONField(default=dict)),
                ("met", models.JSONField(default=dict)),
                ("assembled_at", models.DateTimeField(null=True)),
                ("knowledge", models.BinaryField(default=b"")),
                ("shared", models.PositiveIntegerField(default=0)),
                ("hurried", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="BankEstimates",
            fields=[
                (
                    "bank",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="evenmark_itembank.bank",
                    ),
                ),
                ("requests", models.PositiveIntegerField(default=0)),
                ("stamp", models.CharField(blank=True, max_length=32)),
                ("basis", models.CharField(blank=True, max_length=32)),
                ("calibrated", models.PositiveIntegerField(default=0)),
                ("imported", models.PositiveIntegerField(default=0)),
                ("model", models.BinaryField(default=b"")),
                ("rows", models.BinaryField(default=b"")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Calibration",
            fields=[
                (
                    "bank",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="calibration",
                        serialize=False,
                        to="evenmark_itembank.bank",
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("students", models.PositiveIntegerField(default=0)),
                ("answers", models.PositiveIntegerField(default=0)),
                ("groups", models.PositiveIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Drill",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_trial", models.BooleanField()),
                ("last_answered_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="DrillTally",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="evenmark_itembank.bankitem",
                    ),
                ),
                ("answers", models.PositiveIntegerField(default=0)),
                ("right", models.PositiveIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DrillTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("reason", models.CharField(max_length=20)),
                ("order", models.JSONField()),
                ("salt", models.CharField(default=itembank.models.drills.new_salt, max_length=32)),
                ("answered_at", models.DateTimeField(null=True)),
                ("credit", models.FloatField(default=0)),
                ("matched", models.JSONField(default=list)),
                ("typed", models.TextField(blank=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FormItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("form", models.PositiveSmallIntegerField()),
                ("version", models.PositiveIntegerField(default=1)),
                ("pinned", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["form", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ItemRuling",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="ruling",
                        serialize=False,
                        to="evenmark_itembank.bankitem",
                    ),
                ),
                ("key_is_right", models.BooleanField(default=False)),
                ("reworded", models.JSONField(default=list)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ItemStatistics",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="statistics",
                        serialize=False,
                        to="evenmark_itembank.bankitem",
                    ),
                ),
                ("answers", models.PositiveIntegerField()),
                ("share_right", models.FloatField()),
                ("difficulty", models.FloatField(null=True)),
                ("difficulty_sd", models.FloatField(null=True)),
                ("discrimination", models.FloatField(null=True)),
                ("discrimination_sd", models.FloatField(null=True)),
                ("key_looks_wrong", models.BooleanField(default=False)),
                (
                    "finding",
                    models.CharField(
                        choices=[
                            ("wrong_key", "Key looks wrong"),
                            ("outvoted", "Strong students prefer another answer"),
                            ("poor", "Hardly tells students apart"),
                            ("all_alike", "All or none got it right"),
                            ("fair", "Tells students apart moderately"),
                            ("good", "Tells students apart well"),
                            ("few_answers", "Too few answers"),
                        ],
                        default="fair",
                        max_length=20,
                    ),
                ),
                ("likelier", models.TextField(blank=True)),
                ("group", models.PositiveIntegerField(default=1)),
                ("bands", models.JSONField(default=dict)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="OpenItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="bank",
            name="opening_stamp",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AddIndex(
            model_name="bankitem",
            index=models.Index(
                fields=["bank", "state", "category", "type"], name="evenmark_item_standing"
            ),
        ),
        migrations.AddIndex(
            model_name="bankitem",
            index=models.Index(fields=["bank", "digest"], name="evenmark_item_digest"),
        ),
        migrations.AddField(
            model_name="answer",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="given_answers",
                to="evenmark_itembank.bankitem",
            ),
        ),
        migrations.AddField(
            model_name="answerimport",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="by",
            ),
        ),
        migrations.AddField(
            model_name="answerimport",
            name="bank",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answer_imports",
                to="evenmark_itembank.bank",
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="evenmark_itembank.answerimport",
            ),
        ),
        migrations.AddField(
            model_name="answerupload",
            name="bank",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answer_uploads",
                to="evenmark_itembank.bank",
            ),
        ),
        migrations.AddField(
            model_name="assembly",
            name="bank",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assemblies",
                to="evenmark_itembank.bank",
            ),
        ),
        migrations.AddField(
            model_name="assembly",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evenmark_core.job",
            ),
        ),
        migrations.AddField(
            model_name="bankexport",
            name="assembly",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="exports",
                to="evenmark_itembank.assembly",
            ),
        ),
        migrations.AddField(
            model_name="bankestimates",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evenmark_core.job",
            ),
        ),
        migrations.AddField(
            model_name="calibration",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evenmark_core.job",
            ),
        ),
        migrations.AddField(
            model_name="drill",
            name="bank",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="drills",
                to="evenmark_itembank.bank",
            ),
        ),
        migrations.AddField(
            model_name="drill",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="evenmark_drills",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="drilltally",
            name="bank",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="drill_tallies",
                to="evenmark_itembank.bank",
            ),
        ),
        migrations.AddField(
            model_name="drillturn",
            name="drill",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="turns",
                to="evenmark_itembank.drill",
            ),
        ),
        migrations.AddField(
            model_name="drillturn",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="evenmark_itembank.bankitem",
            ),
        ),
        migrations.AddField(
            model_name="drillturn",
            name="topic",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evenmark_itembank.category",
            ),
        ),
        migrations.AddField(
            model_name="formitem",
            name="assembly",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="places",
                to="evenmark_itembank.assembly",
            ),
        ),
        migrations.AddField(
            model_name="formitem",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="form_places",
                to="evenmark_itembank.bankitem",
            ),
        ),
        migrations.AddField(
            model_name="openitem",
            name="bank",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="open_items",
                to="evenmark_itembank.bank",
            ),
        ),
        migrations.AddField(
            model_name="openitem",
            name="item",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="opening",
                to="evenmark_itembank.bankitem",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source", None)),
                fields=("item", "student"),
                name="evenmark_first_attempt",
            ),
        ),
        migrations.AddConstraint(
            model_name="drill",
            constraint=models.UniqueConstraint(
                models.F("bank"), models.F("user"), models.F("is_trial"), name="evenmark_one_drill"
            ),
        ),
        migrations.AddConstraint(
            model_name="formitem",
            constraint=models.UniqueConstraint(
                models.F("assembly"),
                models.F("form"),
                models.F("item"),
                name="evenmark_once_in_a_form",
            ),
        ),
    ]
