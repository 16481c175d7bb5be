from helpers import write_study

from rocreport.cli.main import main


def test_check_prints_the_layout_and_excluded_rows_and_writes_no_file(tmp_path, capsys):
    assert main(["check", str(write_study(tmp_path, "Title\nscore;dx\n3,5;Ill\n;ill\n1;well\n2;\n"))]) == 0
    assert (
        "UTF-8 text separated by semicolons, headings in row 2; 4 rows for 4 people\n"
        '  2 cases (dx is "Ill")\n  1 control (dx is "well")\n    left out, no diagnosis: 1 (row 6)\n'
        "  score: 1 to 3.5, read with a decimal comma; higher scores point to the condition\n"
        "    left out, no score: 1 (row 4)\n"
    ) in capsys.readouterr().out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["study.csv", "study.yaml"]
