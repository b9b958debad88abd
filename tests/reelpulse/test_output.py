from reelpulse.output import Format, print_rows


def test_a_table_lines_up_wide_characters_and_shows_no_controls(capsys):
    print_rows(["text", "n"], [("好看！😂", 1), ("a\x1b[2J", None), ("ok", True)], Format.TABLE)

    assert capsys.readouterr().out.splitlines() == [
        "text      n",
        "--------  ----",
        "好看！😂  1",
        "a [2J",
        "ok        true",
    ]
