from helpers import DATA_DIRECTORY

from rocreport.cli.main import main


def test_example_writes_a_complete_study(tmp_path, capsys):
    assert main(["example", str(tmp_path)]) == 0
    assert (tmp_path / "phq9.csv").read_bytes() == (DATA_DIRECTORY / "phq9.csv").read_bytes()
    assert main(["check", str(tmp_path / "study.yaml")]) == 0
    assert "All 34 STARD items are answered." in capsys.readouterr().out


def test_example_writes_nothing_if_a_file_exists(tmp_path, capsys):
    (tmp_path / "study.yaml").write_text("title: Mine")
    assert main(["example", str(tmp_path)]) == 2
    assert "exists" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"study.yaml": "title: Mine"}
