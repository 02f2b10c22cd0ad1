import pytest

from identity.models.spellings import class_key, number_key, unpadded

CLASSES = [
    "一(1)班|一（1）班|一年级1班|一年级(1)班|一年级一班|一年一班|1年级1班|一1班|一(01)班|一(1)|1-1|101|101班|小学一年级1班",
    "一(11)班|一年级十一班|111",
    "二(1)班|小二1班|二【1】班",
    "Class 7 Grade 1|Grade 1, Class 7",
    "高一(1)班|高1(1)班|高一1班|高一年级一班|高101班|高中一年级1班",
    "高二(10)班|高二十班",
    "七(2)班|初一2班|初一(二)班|702",
    "一班|1班|(1)班",
    "十一班|11班",
    "二十一班|21班",
    "一年级",
    "七年级|初一",
    "七班",
    "2026级1班|2026级(01)班",
    "2025级1班",
    "Grade 7 A|grade 7a|7A|Class 7A",
    "A班",
    "A+班",
    "A-班",
    "火箭班|火箭 班",
    "班",
]


def test_spellings_of_one_class_share_a_key_that_no_other_has():
    keys = [{class_key(name) for name in names.split("|")} for names in CLASSES]

    assert [names for names, each in zip(CLASSES, keys, strict=True) if len(each) > 1] == []
    assert len(set.union(*keys)) == len(CLASSES)


@pytest.mark.parametrize(
    ("one", "other"), [("2026-1-11", "2026-11-1"), ("007", "7"), ("2026-001", "2026001")]
)
def test_hyphens_and_zeros_count_in_a_number_that_is_no_phone(one, other):
    assert number_key(one) != number_key(other)


@pytest.mark.parametrize("name", ["Ann Example", "示例 太郎", "A B"])
def test_a_space_between_words_is_no_padding(name):
    assert unpadded(name) == name
