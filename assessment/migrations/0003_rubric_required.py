"""Apart from the move of the rows, since PostgreSQL cannot alter a table that it just updated."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evenmark_assessment", "0002_rubric_of_task")]

    operations = [
        migrations.RemoveField("exam", "rubric"),
        migrations.AlterField(
            "task",
            "rubric",
            models.ForeignKey("evenmark_assessment.rubric", models.RESTRICT, related_name="tasks"),
        ),
    ]
