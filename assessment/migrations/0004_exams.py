import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import assessment.models.scripts


class Migration(migrations.Migration):
    dependencies = [
        ("evenmark_assessment", "0003_rubric_required"),
        ("evenmark_core", "0002_exams"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AgreedMarks",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marks", models.JSONField()),
                ("reasons", models.JSONField(default=dict)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FileChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="PracticeAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marks", models.JSONField()),
            ],
            options={
                "abstract": False,
            },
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author_name", models.TextField(blank=True, verbose_name="by")),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("number", models.PositiveIntegerField()),
                ("current", models.BooleanField(default=True)),
                ("reason", models.TextField(blank=True)),
                ("frozen_rule", models.JSONField()),
                ("cut_grade", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("cut_tied", models.BooleanField(default=False)),
                ("frozen_names", models.JSONField()),
                ("calibration", models.JSONField(null=True)),
                ("run_number", models.PositiveIntegerField(null=True)),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Roster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SavedComment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("uses", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["-uses", "pk"],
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
                ("saved_at", models.DateTimeField(null=True)),
                ("handed_in_at", models.DateTimeField(null=True)),
                ("set_aside", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ScriptFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.BigIntegerField(default=assessment.models.scripts.new_key, unique=True),
                ),
                ("candidates", models.JSONField(default=list)),
                ("path", models.TextField()),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("digest", models.CharField(max_length=64)),
                ("rendering", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SetGrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author_name", models.TextField(blank=True, verbose_name="by")),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("value", models.DecimalField(decimal_places=2, max_digits=14)),
                ("reason", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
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
            name="conflict_sections",
            field=models.JSONField(default=list),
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
            name="named_conflicts",
            field=models.ManyToManyField(related_name="+", to="evenmark_assessment.examinee"),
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
                ("reply", models.TextField(blank=True)),
                ("returnable", models.BooleanField(default=False)),
                ("wave", models.PositiveIntegerField(default=0)),
                ("lopsided", models.BooleanField(default=False)),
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
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="evenmark_assessment.task",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DealingChoice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by_section", models.BooleanField(default=False)),
                ("raters_per_script", models.PositiveSmallIntegerField(default=1)),
                ("percent_with_another", models.PositiveSmallIntegerField(default=0)),
                (
                    "exam",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dealing_choice",
                        to="evenmark_assessment.exam",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("state", models.JSONField()),
                ("version", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("pending", models.BooleanField(default=False)),
                ("set_aside", models.JSONField(default=dict)),
                ("skipped_at", models.DateTimeField(null=True)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="draft",
                        to="evenmark_assessment.assignment",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FormerScript",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author_name", models.TextField(blank=True, verbose_name="by")),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("text", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="by",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author_name", models.TextField(blank=True, verbose_name="by")),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("number", models.PositiveIntegerField()),
                ("current", models.BooleanField(default=True)),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("release", "Released"),
                            ("appeal", "Marked again at the student’s request"),
                            ("late", "A late script was marked"),
                            ("marking", "Another marking counts"),
                            ("exclusion", "A marking no longer counts"),
                            ("revision", "A marking was revised"),
                            ("state", "Their state changed"),
                            ("set", "The grade was set"),
                            ("unset", "The set grade was undone"),
                            ("added", "Added to the exam"),
                            ("tie", "Another grade in the tie for the last place changed"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("graded", "Graded"),
                            ("incomplete", "Incomplete"),
                            ("absent", "Absent"),
                            ("excused", "Excused"),
                        ],
                        max_length=20,
                    ),
                ),
                ("value", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("result", models.TextField(blank=True)),
                ("set_reason", models.TextField(blank=True)),
                ("raw", models.FloatField(null=True)),
                ("score", models.FloatField(null=True)),
                ("highest", models.FloatField(null=True)),
                ("marks", models.JSONField(default=list)),
                ("revisions", models.JSONField(default=list)),
                ("answered", models.JSONField(default=list)),
                ("drops_marks", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="by",
                    ),
                ),
                (
                    "examinee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="evenmark_assessment.examinee",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Appeal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("asked", "Waiting for your answer"),
                            ("granted", "Being marked again"),
                            ("declined", "Declined"),
                            ("finished", "Finished"),
                        ],
                        default="asked",
                        max_length=20,
                    ),
                ),
                ("reply", models.TextField(blank=True)),
                (
                    "examinee",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.examinee",
                    ),
                ),
                (
                    "grade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.grade",
                    ),
                ),
                (
                    "outcome",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.grade",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Grading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rule", models.JSONField(null=True)),
                ("top", models.DecimalField(decimal_places=2, max_digits=24, null=True)),
                ("shows_grade", models.BooleanField(default=True)),
                ("shows_marks", models.BooleanField(default=False)),
                ("shows_comments", models.BooleanField(default=False)),
                ("shows_statement", models.BooleanField(default=False)),
                ("takes_appeals", models.BooleanField(default=False)),
                ("appeals_until", models.DateTimeField(blank=True, null=True)),
                (
                    "exam",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evenmark_assessment.exam",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.TextField(verbose_name="name or number")),
                ("name", models.TextField(blank=True, verbose_name="name")),
                ("email", models.TextField(blank=True, verbose_name="e-mail address")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("instructor", "Instructor"),
                            ("rater", "Rater"),
                            ("student", "Student"),
                        ],
                        max_length=20,
                    ),
                ),
                ("token", models.CharField(max_length=50, null=True, unique=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="people",
                        to="evenmark_core.course",
                    ),
                ),
                (
                    "mailing",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evenmark_core.job",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="examinee",
            name="person",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="%(class)ss",
                to="evenmark_assessment.person",
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="person",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="%(class)ss",
                to="evenmark_assessment.person",
            ),
        ),
        migrations.AddConstraint(
            model_name="examinee",
            constraint=models.UniqueConstraint(
                models.F("exam"), models.F("user"), name="evenmark_examinee_user"
            ),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                models.F("exam"), models.F("user"), name="evenmark_rater_user"
            ),
        ),
        migrations.AddField(
            model_name="practiceattempt",
            name="assignment",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attempt",
                to="evenmark_assessment.assignment",
            ),
        ),
        migrations.AddField(
            model_name="promptfile",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="prompt_files",
                to="evenmark_assessment.task",
            ),
        ),
        migrations.AddField(
            model_name="release",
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
            model_name="release",
            name="exam",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="releases",
                to="evenmark_assessment.exam",
            ),
        ),
        migrations.AddField(
            model_name="grade",
            name="release",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="grades",
                to="evenmark_assessment.release",
            ),
        ),
        migrations.AddField(
            model_name="roster",
            name="exam",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rosters",
                to="evenmark_assessment.exam",
            ),
        ),
        migrations.AddField(
            model_name="savedcomment",
            name="criterion",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evenmark_assessment.criterion",
            ),
        ),
        migrations.AddField(
            model_name="savedcomment",
            name="rater",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="saved_comments",
                to="evenmark_assessment.rater",
            ),
        ),
        migrations.AddField(
            model_name="script",
            name="examinee",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scripts",
                to="evenmark_assessment.examinee",
            ),
        ),
        migrations.AddField(
            model_name="script",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scripts",
                to="evenmark_assessment.task",
            ),
        ),
        migrations.AddField(
            model_name="formerscript",
            name="script",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="formers",
                to="evenmark_assessment.script",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="script",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="evenmark_assessment.script",
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="scripts",
            field=models.ManyToManyField(related_name="+", to="evenmark_assessment.script"),
        ),
        migrations.AddField(
            model_name="agreedmarks",
            name="script",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="agreed",
                to="evenmark_assessment.script",
            ),
        ),
        migrations.AddField(
            model_name="scriptfile",
            name="batch",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="evenmark_assessment.batch",
            ),
        ),
        migrations.AddField(
            model_name="scriptfile",
            name="exam",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="evenmark_assessment.exam",
            ),
        ),
        migrations.AddField(
            model_name="scriptfile",
            name="examinee",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evenmark_assessment.examinee",
            ),
        ),
        migrations.AddField(
            model_name="scriptfile",
            name="former",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="evenmark_assessment.formerscript",
            ),
        ),
        migrations.AddField(
            model_name="scriptfile",
            name="script",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="evenmark_assessment.script",
            ),
        ),
        migrations.AddField(
            model_name="filechunk",
            name="file",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="chunks",
                to="evenmark_assessment.scriptfile",
            ),
        ),
        migrations.AddField(
            model_name="setgrade",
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
            model_name="setgrade",
            name="examinee",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="evenmark_assessment.examinee",
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                models.F("exam"), models.F("number"), name="evenmark_release_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                models.F("exam"), condition=models.Q(("current", True)), name="evenmark_one_release"
            ),
        ),
        migrations.AddConstraint(
            model_name="grade",
            constraint=models.UniqueConstraint(
                models.F("examinee"), models.F("number"), name="evenmark_grade_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="grade",
            constraint=models.UniqueConstraint(
                models.F("examinee"),
                condition=models.Q(("current", True)),
                name="evenmark_one_grade",
            ),
        ),
        migrations.AddConstraint(
            model_name="script",
            constraint=models.UniqueConstraint(
                models.F("task"), models.F("examinee"), name="evenmark_script"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                fields=["rater", "state", "finished_at", "origin"], name="evenmark_worklist"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("script"), models.F("rater"), name="evenmark_assignment"
            ),
        ),
        migrations.AddConstraint(
            model_name="filechunk",
            constraint=models.UniqueConstraint(
                models.F("file"), models.F("number"), name="evenmark_file_chunk"
            ),
        ),
    ]
