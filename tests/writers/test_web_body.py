from dataclasses import replace

from rocreport.common.html_tree import serialize_children
from rocreport.document.builder import DocumentBuilder
from rocreport.writers.web_body import build_web_body


def test_wrapping_a_number_keeps_the_text_around_a_marked_result(phq9):
    body = '<p>The AUC was <data value="auc">.93</data> in <b>all</b> of <data value="n">3/4</data> sites.</p>'
    document = replace(DocumentBuilder(phq9).build_document(), body=body)
    assert serialize_children(build_web_body(document, {})) == (
        '<p>The AUC was <span class="whole">.93</span> in <b>all</b> of <span class="whole">3/4</span> sites.</p>'
    )
