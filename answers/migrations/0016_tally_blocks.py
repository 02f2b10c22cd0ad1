import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

import formcenter.columns


def drop_tallies(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """They have no bitmaps. The worker makes them again, and until then answers are counted afresh."""
    apps.get_model("answers", "Tally").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("answers", "0015_visitors"),
    ]

    operations = [
        migrations.RunPython(drop_tallies, migrations.RunPython.noop),
        migrations.CreateModel(
            name="TallyBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("sizes", formcenter.columns.DocumentField(default=dict)),
                ("bitmaps", models.BinaryField()),
                (
                    "tally",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="answers.tally",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("tally", "number"), name="each_block_once")],
            },
        ),
    ]
