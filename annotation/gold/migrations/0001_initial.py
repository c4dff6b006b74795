import django.db.models.deletion
from django.db import migrations, models

import annotation.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpora", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="GoldSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("version", models.PositiveIntegerField()),
                ("rule", annotation.fields.JsonField()),
                ("size", models.PositiveIntegerField(default=0)),
                ("has_votes", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gold_sets",
                        to="corpora.corpus",
                    ),
                ),
            ],
            options={
                "ordering": ("-created", "-pk"),
            },
        ),
        migrations.CreateModel(
            name="GoldEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("keyphrases", annotation.fields.JsonField()),
                ("votes", annotation.fields.JsonField(default=dict)),
                ("variants", annotation.fields.JsonField(default=dict)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gold_entries",
                        to="corpora.document",
                    ),
                ),
                (
                    "gold_set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="gold.goldset",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="goldset",
            constraint=models.UniqueConstraint(
                fields=("corpus", "name", "version"), name="one_gold_set_a_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="goldentry",
            constraint=models.UniqueConstraint(
                fields=("gold_set", "document"), name="one_entry_a_document"
            ),
        ),
    ]
