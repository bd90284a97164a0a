from django.db import migrations

TYPES = [
    (
        1,
        "Immutable Rule",
        100,
        "What must always or never be done. It needs a person's approval, and is never edited.",
    ),
    (2, "Decision", 80, "What was decided, by whom and why."),
    (3, "Procedure", 70, "The steps by which something is done."),
    (4, "Product Knowledge", 60, "How a product or a system works."),
    (5, "Customer Context", 60, "Facts about a customer."),
    (6, "Resolution", 50, "A problem, and what solved it."),
    (7, "Tip", 30, "Advice that helps but binds nobody."),
]


def add_types(apps, schema_editor):
    model = apps.get_model("memories", "KnowledgeType")
    model.objects.bulk_create(
        model(id=pk, name=name, priority=priority, guidance=guidance)
        for pk, name, priority, guidance in TYPES
    )


class Migration(migrations.Migration):
    dependencies = [("memories", "0001_initial")]

    operations = [
        migrations.RunPython(add_types),
    ]
