import pytest
from helpers import make_config, make_frame, write_study

import rocreport
from rocreport.common.diagnostics import Diagnostic
from rocreport.writers import jobs


def list_output_names(directory):
    return sorted(path.name for path in directory.glob("[!.]*"))


@pytest.mark.parametrize(
    ("name", "old_text", "new_text", "is_stale"),
    [
        ("study.yaml", "title:", "# a comment\ntitle:", False),
        ("study.yaml", "First", "Second", True),
        ("study.csv", "3,ill", "7,ill", True),
        ("intro.md", "Hello", "Goodbye", True),
    ],
)
def test_a_document_is_deleted_only_if_its_inputs_changed(tmp_path, monkeypatch, name, old_text, new_text, is_stale):
    (tmp_path / "intro.md").write_text("Hello.")
    rocreport.build(write_study(tmp_path, extra="title: First\nintroduction: intro.md"), tmp_path / "out", None, "html")
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old_text, new_text))
    monkeypatch.chdir(tmp_path)
    rocreport.build("study.yaml", "out", formats="json")
    expected = ["results.json"] if is_stale else ["report.html", "results.json", "review.html"]
    assert list_output_names(tmp_path / "out") == expected


def test_an_edited_word_file_of_earlier_data_is_kept_and_reported_by_every_build(tmp_path):
    rocreport.build(make_config(), tmp_path, make_frame([3, 5, 6], [1, 2, 4]), "html,docx")
    (tmp_path / "report.docx").write_bytes(b"edited")
    frame = make_frame([3, 4], [1, 3])
    for _ in range(2):
        with pytest.warns(UserWarning, match=r"^report\.docx: .* It was kept because it was edited\."):
            rocreport.build(make_config(), tmp_path, frame, "json")
    with pytest.raises(rocreport.InputError, match=r"report\.docx: .* has been edited since"):
        rocreport.build(make_config(), tmp_path, frame, "docx")
    assert list_output_names(tmp_path) == ["report.docx", "results.json"]
    assert (tmp_path / "report.docx").read_bytes() == b"edited"


def test_without_pdf_support_the_other_formats_are_written_first(tmp_path, monkeypatch):
    error = Diagnostic(code="missing-pango", message="Pango is missing.")
    monkeypatch.setattr(jobs, "check_pdf_support", lambda: error)
    with pytest.raises(rocreport.OutputError) as caught:
        rocreport.build(write_study(tmp_path), tmp_path / "out", formats="html,pdf")
    assert caught.value.diagnostics == (error,)
    assert {path.name for path in tmp_path.glob("out/re*")} == {"report.html", "review.html", "results.json"}


def test_an_override_that_fails_in_a_writer_is_an_input_error(tmp_path):
    (tmp_path / "overrides").mkdir()
    (tmp_path / "overrides/explorer.html").write_text("{{ undefined_name }}")
    with pytest.raises(rocreport.InputError, match=r"explorer\.html, line 1"):
        rocreport.build(write_study(tmp_path, extra="report: {templates: overrides}"), tmp_path / "out", formats="html")
    assert not (tmp_path / "out").exists()
