from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("identity", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Leaver",
            fields=[],
            options={
                "verbose_name": "former member",
                "verbose_name_plural": "former members",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("identity.person",),
        ),
    ]
