from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evenmark_itembank", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="proposal", name="own_tree", field=models.JSONField(null=True)
        ),
    ]
