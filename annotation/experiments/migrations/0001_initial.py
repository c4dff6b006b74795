import django.db.models.deletion
from django.db import migrations, models

import annotation.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpora", "0001_initial"),
        ("gold", "0001_initial"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("split", models.CharField(blank=True, max_length=255)),
                ("method", models.CharField(blank=True, max_length=100)),
                ("language", models.CharField(blank=True, max_length=3)),
                ("label", models.TextField()),
                ("parameters", annotation.fields.JsonField()),
                ("versions", annotation.fields.JsonField()),
                ("notices", annotation.fields.JsonField(default=list)),
                ("is_context", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("split", models.CharField(blank=True, max_length=255)),
                ("protocol", models.CharField(max_length=20)),
                ("preset", models.CharField(blank=True, max_length=20)),
                ("secret", models.CharField(max_length=64, null=True, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparisons",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "gold_set",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="comparisons",
                        to="gold.goldset",
                    ),
                ),
                ("runs", models.ManyToManyField(related_name="comparisons", to="experiments.run")),
            ],
            options={
                "ordering": ("-pk",),
            },
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("method", models.CharField(max_length=100)),
                ("axes", annotation.fields.JsonField()),
                ("settings", annotation.fields.JsonField()),
                ("protocol", models.CharField(max_length=20)),
                ("metric", models.CharField(max_length=20)),
                ("choose_on", models.CharField(max_length=20)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("finished", models.BooleanField(default=False)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sweeps",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "gold_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gold.goldset",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "ordering": ("-pk",),
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("keyphrases", annotation.fields.JsonField()),
                ("seen", models.BooleanField(default=False)),
                ("refusal", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="corpora.document",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="experiments.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("seen", True)), fields=["run"], name="seen_rankings"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("run", "document"), name="one_ranking_a_document"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SweepScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fractions", annotation.fields.JsonField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpora.document",
                    ),
                ),
                (
                    "sweep",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="experiments.sweep",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("sweep", "document"), name="one_score_a_document"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField()),
                ("method", models.CharField(max_length=100)),
                ("encoder", models.TextField(blank=True)),
                ("documents", models.PositiveIntegerField()),
                ("curve", annotation.fields.JsonField()),
                ("notices", annotation.fields.JsonField()),
                ("digest", models.CharField(db_index=True, max_length=16)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("content", models.BinaryField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="models",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "cross_validated",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="experiments.run",
                    ),
                ),
                (
                    "gold_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gold.goldset",
                    ),
                ),
            ],
            options={
                "ordering": ("-pk",),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("corpus", "name", "version"), name="one_model_a_version"
                    )
                ],
            },
        ),
    ]
