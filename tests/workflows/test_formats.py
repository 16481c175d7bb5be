from helpers import capture_error_text

from rocreport.workflows.formats import parse_formats


def test_formats_are_normalized():
    assert parse_formats("DOCX, html,json") == parse_formats(["html", "docx", "html"]) == ("html", "docx")
    assert parse_formats("json") == ()


def test_an_unknown_format_gets_a_suggestion():
    assert capture_error_text(parse_formats, "word") == (
        '"word" is not a format. Did you mean "docx"? Use html, pdf, docx or json, separated by commas.'
    )
