import math
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from annotation.experiments.packing import pack, pack_texts
from extraction.methods.base import Keyphrase

ROWS = 100


def packed(records: list[dict[str, Any]], text: str) -> bytes:
    if not all("score" in record for record in records):  # an uploaded run
        return pack_texts([record["text"] for record in records])
    keyphrases = [
        # JSON has null for a score that is no number.
        Keyphrase(**record | {"score": math.nan} if record["score"] is None else record)
        for record in records
    ]
    return pack(keyphrases, text)


def pack_rankings(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection
    rankings = apps.get_model("experiments", "Ranking").objects.using(database.alias)
    rows = rankings.order_by("pk").values_list("pk", "keyphrases", "document__text")
    last = 0
    while batch := [*rows.filter(pk__gt=last)[:ROWS]]:
        with database.cursor() as cursor:
            cursor.executemany(
                "UPDATE experiments_ranking SET packed = %s, keyphrases = '' WHERE id = %s",
                [(packed(records, text), key) for key, records, text in batch],
            )
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial"), ("experiments", "0001_initial")]

    operations = [
        migrations.AddField("ranking", "packed", models.BinaryField(null=True)),
        migrations.RunPython(pack_rankings),
        migrations.RemoveField("ranking", "keyphrases"),
        migrations.AlterField("ranking", "packed", models.BinaryField()),
        migrations.AlterField(
            "ranking",
            "run",
            models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="stored_rankings",
                to="experiments.run",
            ),
        ),
        migrations.AddIndex(
            "ranking",
            models.Index(condition=~models.Q(refusal=""), fields=["run"], name="refused_rankings"),
        ),
        migrations.AddField(
            "run",
            "same_as",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="experiments.run",
            ),
        ),
        migrations.CreateModel(
            "StoredResult",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                ("stamp", models.CharField(blank=True, max_length=32)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("content", models.BinaryField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpora.corpus",
                    ),
                ),
            ],
        ),
    ]
