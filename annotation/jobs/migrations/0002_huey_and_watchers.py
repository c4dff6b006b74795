from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveField(
            model_name="job",
            name="served",
        ),
        migrations.AddField(
            model_name="job",
            name="watchers",
            field=models.ManyToManyField(related_name="watched_jobs", to=settings.AUTH_USER_MODEL),
        ),
    ]
