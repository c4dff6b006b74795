import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import annotation.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deleted", models.DateTimeField(editable=False, null=True)),
                ("name", models.CharField(max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("sizes", annotation.fields.JsonField(default=dict)),
                (
                    "members",
                    models.ManyToManyField(related_name="corpora", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("split", models.CharField(blank=True, max_length=255)),
                ("digest", models.CharField(max_length=32)),
                ("title", models.TextField(blank=True)),
                ("meta", annotation.fields.JsonField(default=dict)),
                ("text", models.TextField()),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="corpora.corpus",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.AddConstraint(
            model_name="corpus",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"),
                condition=models.Q(("deleted", None)),
                name="one_corpus_a_name",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["corpus", "id"], name="corpora_doc_corpus__853543_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["corpus", "split", "id"], name="corpora_doc_corpus__a53feb_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("corpus", "name"), name="one_document_an_id"
            ),
        ),
    ]
