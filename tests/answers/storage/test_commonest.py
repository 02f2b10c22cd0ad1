from collections import Counter
from random import Random
from uuid import UUID

import pytest

from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from answers.selectors.answers import ScopedAnswers
from forms_app.models import Form

LONG = "l" * 200


@pytest.mark.parametrize("seed", range(6))
def test_the_commonest_texts_agree_with_python(admin, form, seed):
    random, row = Random(seed), Form.objects.get(uuid=UUID(form))
    words = [first + second for first in "abcd"[: 1 + seed] for second in "wxyz"]
    texts = [
        "".join(random.choice([letter, letter.upper()][: 1 + seed % 2]) for letter in random.choice(words))
        for _ in range(random.randint(15, 40))
    ] + [LONG + "1", LONG + "2", LONG + "2"]
    store_answers(
        admin.viewer, row, [checked_answer(admin.viewer, row, {"note": each}, admin.id) for each in texts]
    )
    counts = Counter(texts)

    def rank(text):
        return -counts[text], text.casefold()[:200]

    for most in range(1, 20):
        found = ScopedAnswers.for_viewer(admin.viewer, row).count_by_term("note", most)

        assert found.items() <= counts.items()
        assert list(map(rank, found)) == sorted(map(rank, counts))[:most]
