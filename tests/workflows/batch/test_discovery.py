from helpers import capture_error_text, write_study

from rocreport.workflows.batch.discovery import find_studies


def test_duplicate_names_get_their_parent_directories(tmp_path):
    north, south = write_study(tmp_path / "north"), write_study(tmp_path / "south")
    unique = write_study(tmp_path / "south", name="pilot")
    studies = find_studies([str(tmp_path), str(tmp_path / "*/study.yaml")], tmp_path / "out")
    assert studies == {"north-study": north, "pilot": unique, "south-study": south}


def test_names_that_directories_cannot_distinguish_get_a_suffix(tmp_path):
    for name in ("a.yaml", "a.yml", "index.html.yaml"):
        (tmp_path / name).touch()
    assert list(find_studies([str(tmp_path)], tmp_path / "out")) == ["a", "a-2", "index.html-2"]


def test_base_configs_hidden_files_and_outputs_are_not_studies(tmp_path):
    (tmp_path / "shared.yaml").write_text("reference: {column: dx, positive: ill}")
    (tmp_path / "child.yaml").write_text("extends: shared.yaml\ndata: a.csv\ntests: {column: score, direction: lower}")
    write_study(tmp_path / ".hidden")
    write_study(tmp_path / "out")
    assert list(find_studies([str(tmp_path)], tmp_path / "out")) == ["child"]


def test_a_pattern_without_a_match_is_an_input_error(tmp_path):
    assert "*.yaml matches no config" in capture_error_text(find_studies, [str(tmp_path / "*.yaml")], tmp_path / "out")
