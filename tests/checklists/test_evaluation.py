"""The status of checklist items."""

from helpers import analyze_scores, capture_error_text

from rocreport.document.builder import DocumentBuilder


def get_statuses(results):
    return {row.number: row.status for row in DocumentBuilder(results).build_document().checklist}


def test_the_example_answers_all_34_items(phq9):
    assert list(get_statuses(phq9).values()) == ["reported"] * 34


def test_an_item_is_reported_only_where_a_passage_answers_it():
    sections = {
        "participants": {"setting": "It was a clinic."},
        "not_applicable": {"21b": "All controls were healthy."},
        "title": "A Study",
    }
    statuses = get_statuses(analyze_scores([3, 5, 6], [1, 2, 4], **sections))
    assert [number for number, status in statuses.items() if status == "reported"] == ["14", "15", "16", "23", "24"]
    assert (statuses["8"], statuses["21b"], statuses["6"]) == ("partly reported", "not applicable", "not reported")
    assert '"31" is not a STARD item' in capture_error_text(
        get_statuses, analyze_scores([3], [1], not_applicable={31: "No."})
    )
