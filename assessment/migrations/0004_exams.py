import django.db.models.deletion
from django.db import migrations, models

import assessment.models.scripts


class Migration(migrations.Migration):
    dependencies = [
        ("evenmark_assessment", "0003_rubric_required"),
    ]

    operations = [
        migrations.AddField(
            model_name="criterion",
            name="description",
            field=models.TextField(blank=True, verbose_name="description"),
        ),
        migrations.AddField(
            model_name="criterion",
            name="ranged",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="exam",
            name="blind",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="exam",
            name="closes_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="closes"),
        ),
        migrations.AddField(
            model_name="exam",
            name="opens_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="opens"),
        ),
        migrations.AddField(
            model_name="exam",
            name="tasks_to_choose",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="examinee",
            name="closes_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="examinee",
            name="email",
            field=models.TextField(blank=True, verbose_name="e-mail address"),
        ),
        migrations.AddField(
            model_name="examinee",
            name="name",
            field=models.TextField(blank=True, verbose_name="name"),
        ),
        migrations.AddField(
            model_name="examinee",
            name="opens_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="examinee",
            name="section",
            field=models.TextField(blank=True, verbose_name="section"),
        ),
        migrations.AddField(
            model_name="examinee",
            name="state",
            field=models.CharField(
                choices=[("sitting", "Sitting"), ("absent", "Absent"), ("excused", "Excused")],
                default="sitting",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="level",
            name="descriptor",
            field=models.TextField(blank=True, verbose_name="descriptor"),
        ),
        migrations.AddField(
            model_name="level",
            name="name",
            field=models.TextField(blank=True, verbose_name="name"),
        ),
        migrations.AddField(
            model_name="marking",
            name="excluded",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="marking",
            name="marked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="rater",
            name="capacity",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="rater",
            name="conflicts",
            field=models.ManyToManyField(
                related_name="conflicted_raters", to="evenmark_assessment.examinee"
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="dropped_out",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="rater",
            name="email",
            field=models.TextField(blank=True, verbose_name="e-mail address"),
        ),
        migrations.AddField(
            model_name="rater",
            name="excluded",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="rater",
            name="name",
            field=models.TextField(blank=True, verbose_name="name"),
        ),
        migrations.AddField(
            model_name="rater",
            name="peer",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="as_rater",
                to="evenmark_assessment.examinee",
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="sections",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="revision",
            name="comments",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="rubric",
            name="version",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="hand_in",
            field=models.CharField(
                choices=[
                    ("text", "Students type their answer"),
                    ("files", "Students hand in files"),
                    ("either", "Students type, or hand in files"),
                    ("collected", "You upload the scripts"),
                    ("live", "No script: a live performance, or work on paper"),
                ],
                default="live",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="prompt",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="task",
            name="raters",
            field=models.ManyToManyField(related_name="tasks", to="evenmark_assessment.rater"),
        ),
        migrations.CreateModel(
            name="PromptFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prompt_files",
                        to="evenmark_assessment.task",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Script",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.CharField(default=assessment.models.scripts.new_label, max_length=10),
                ),
                ("text", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("handed_in_at", models.DateTimeField(null=True)),
                (
                    "examinee",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scripts",
                        to="evenmark_assessment.examinee",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scripts",
                        to="evenmark_assessment.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("random", "Dealt at random"),
                            ("chosen", "Chosen by section, by file or by hand"),
                            ("link", "To link the raters"),
                            ("extra", "Another marking"),
                            ("appeal", "A student’s review"),
                            ("practice", "Practice"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "To mark"),
                            ("done", "Marked"),
                            ("passed_on", "Passed to the instructor"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="open",
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="evenmark_assessment.rater",
                    ),
                ),
                (
                    "script",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="evenmark_assessment.script",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="script",
            constraint=models.UniqueConstraint(
                models.F("task"), models.F("examinee"), name="evenmark_script"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("script"), models.F("rater"), name="evenmark_assignment"
            ),
        ),
    ]
