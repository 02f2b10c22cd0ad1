"""The signed catalogue among many forms and grants, beside that among a hundred forms."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from access.models import Grant
from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import ROUNDS, Figure, repeated
from formcenter.db.transactions import writing
from forms_app.models import Form, FormStatus, FormVersion
from forms_app.selectors.keywords import search_text

SIZES = {"forms": 10_000, "calls": 100}
FORMS_PER_SCHOOL, GRANTS_PER_FORM = 100, 10


def run(bench: Bench, forms: int, calls: int) -> Iterator[Figure]:
    """The app may read half of each school's forms."""
    first, *others, crowded = range(10**6, 10**6 + max(forms // FORMS_PER_SCHOOL, 1) + 1)
    fill = partial(_fill, bench, bench.admin.user_id)  # logs in, which cannot be done in a transaction

    def rounds(school_id: int, readable: int) -> list[float]:
        page = partial(bench.app.get, "forms", schId=school_id)
        if page()["total"] != readable:
            raise RuntimeError("The catalogue does not hold the forms that the figures claim.")
        return [repeated(page, calls).ms(50) for _ in range(ROUNDS)]

    readable = fill(first, FORMS_PER_SCHOOL)
    alone = median(rounds(first, readable))
    for school_id in others:
        fill(school_id, FORMS_PER_SCHOOL)
    layouts = {
        f"{FORMS_PER_SCHOOL} forms in each school": rounds(first, readable),
        "all forms in one school": rounds(crowded, fill(crowded, forms)),
    }
    for layout, took in layouts.items():
        what = f"catalogue, {layout}: {median(took):.1f} ms ÷ {alone:.1f} ms"
        yield Figure.of_rounds(what, (each / alone for each in took), "×", at_most=3)


@writing()
def _fill(bench: Bench, publisher: int, school_id: int, count: int) -> int:
    content = {"audience": ["STUDENT"], "groups": [{"key": "main", "fields": survey.FIELDS}]}
    home = {"school_id": school_id, "app_code": "catalogue"}
    Form.objects.bulk_create(
        (
            Form(code=f"c{n}", name=f"表单{n}", status=FormStatus.PUBLISHED, version=1, **home, **content)
            for n in range(count)
        ),
        batch_size=500,
    )
    forms = list(Form.objects.filter(**home).defer("groups"))
    FormVersion.objects.bulk_create(
        (
            FormVersion(
                form=form,
                number=1,
                name=form.name,
                search_text=search_text(form.name, form.code),
                published_by_id=publisher,
                **content,
            )
            for form in forms
        ),
        batch_size=500,
    )
    apps = [bench.app.key, *(f"app{number}" for number in range(1, GRANTS_PER_FORM))]
    Grant.objects.bulk_create(
        (
            Grant(
                id=Grant.id_for(form.uuid, school_id, app),
                form=form,
                school_id=school_id,
                app_key=app,
                read_allowed=True,
                enabled=place % 2 == 0,
                version=1,
            )
            for place, form in enumerate(forms)
            for app in apps
        ),
        batch_size=500,
    )
    return len(forms[::2])
