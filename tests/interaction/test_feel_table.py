from dataclasses import fields

from raygrip import Feel
from tools.feel_table import PAGE, table


def test_the_manual_has_todays_table_of_feel():
    assert [field.name for field in fields(Feel) if f"| `{field.name}` |" not in table()] == []
    assert f"\n\n{table()}\n" in PAGE.read_text("utf-8"), "Run python -m tools.feel_table."
