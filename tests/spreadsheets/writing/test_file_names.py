import pytest

from spreadsheets.writing.file_names import Paths, safe_name, split_extension


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../../x", "_.._x"),
        ("..", "_"),
        ("C:\\Users\\x", "C_Users_x"),
        ("con", "_con"),
        ("NUL.txt", "_NUL.txt"),
        ("console", "console"),
        ("报告. ", "报告"),
        ("a\u202egpj", "a_gpj"),
        ("100%#1", "100_1"),
        ("𠮷田😀", "𠮷田😀"),
        ("长" * 300, "长" * 66),
    ],
)
def test_any_text_gives_one_safe_step_of_a_path(text, name):
    assert safe_name(text) == name


def test_only_a_plain_ending_counts_as_an_extension():
    names = ["照片.JPG", "a.tar.gz", "v1.2 终稿", "../../x"]

    assert [split_extension(name)[1] for name in names] == [".JPG", ".tar.gz", "", ""]


def test_paths_stay_distinct_where_case_and_accent_spelling_are_ignored():
    paths = Paths()

    given = [paths.new("", stem, ".jpg") for stem in ("é", "É", "é (3)", "e\u0301")]

    assert given == ["é.jpg", "É (2).jpg", "é (3).jpg", "é (4).jpg"]


def test_a_folder_is_shared_by_its_name_and_never_takes_a_files_path():
    paths = Paths()
    paths.new("", "一班")

    assert [paths.folder("", name) for name in ("一班", "二班", "一班")] == ["一班 (2)", "二班", "一班 (2)"]
