from django.db import migrations

import formcenter.columns


class Migration(migrations.Migration):
    dependencies = [
        ("answers", "0007_look"),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="known",
            field=formcenter.columns.DocumentField(null=True),
        ),
    ]
