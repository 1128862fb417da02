import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evenmark_itembank", "0002_proposal_own_tree"),
    ]

    operations = [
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
                ("difficulty", models.FloatField()),
                ("difficulty_sd", models.FloatField()),
                ("discrimination", models.FloatField()),
                ("discrimination_sd", models.FloatField()),
                ("key_looks_wrong", models.BooleanField(default=False)),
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
                (
                    "bank",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assemblies",
                        to="evenmark_itembank.bank",
                    ),
                ),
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
                ("pinned", models.BooleanField(default=False)),
                (
                    "assembly",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="places",
                        to="evenmark_itembank.assembly",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="form_places",
                        to="evenmark_itembank.bankitem",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
