"""An exam comes to own its rubrics, and each task names one."""

from typing import Any

from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def hand_rubrics_to_tasks(apps: Any, schema_editor: Any) -> None:
    exams, rubrics, tasks = (
        apps.get_model("evenmark_assessment", name).objects.using(schema_editor.connection.alias)
        for name in ("Exam", "Rubric", "Task")
    )
    rubrics.update(exam=Subquery(exams.filter(rubric=OuterRef("pk")).values("pk")))
    tasks.update(rubric=Subquery(exams.filter(pk=OuterRef("exam")).values("rubric")))


class Migration(migrations.Migration):
    dependencies = [("evenmark_assessment", "0001_initial")]

    operations = [
        migrations.AddField(
            "rubric",
            "exam",
            models.ForeignKey(
                "evenmark_assessment.exam", models.CASCADE, null=True, related_name="rubrics"
            ),
        ),
        migrations.AddField(
            "task",
            "rubric",
            models.ForeignKey(
                "evenmark_assessment.rubric", models.RESTRICT, null=True, related_name="tasks"
            ),
        ),
        migrations.RunPython(hand_rubrics_to_tasks),
    ]
