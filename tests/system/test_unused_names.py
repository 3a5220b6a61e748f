"""The lint finds in a joined file the unused names that Clang would find in a lone one."""

import pytest

from scripts.lint import unused


def faults(folder, text):
    (folder / "put_test.cpp").write_text(text)
    return list(unused.faults(folder / "put_test.cpp"))


@pytest.mark.parametrize(
    ("introduction", "name", "use"),
    [
        ("using ::testing::Not;", "Not", "auto matcher = Not(1);"),
        ("namespace fs = std::filesystem;", "fs", "fs::path folder;"),
        ("constexpr int most = 3;", "most", "int limit = engine::most;"),
        ('const std::string queue{"Q"};', "queue", "auto name = queue;"),
        ('constexpr char digits[] = "01";', "digits", "char zero = digits[0];"),
        ("inline int twice(int n) { return 2 * n; }", "twice", "int four = twice(2);"),
    ],
)
def test_a_name_must_be_used_in_code(tmp_path, introduction, name, use):
    assert faults(tmp_path, f"{introduction}\n{use}\n") == []
    [fault] = faults(tmp_path, f"{introduction}\n// {use}\n")
    assert fault.endswith(f"put_test.cpp: {name} is never used")


def test_a_qualified_name_makes_no_use_of_a_using(tmp_path):
    assert len(faults(tmp_path, "using testing::Not;\nauto matcher = testing::Not(1);\n")) == 1
