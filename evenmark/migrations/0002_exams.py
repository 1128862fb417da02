from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evenmark_core", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="language",
            field=models.CharField(blank=True, max_length=35),
        ),
    ]
