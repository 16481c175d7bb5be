"""Access to the review page in tests."""

from rocreport.common.html_tree import get_text, parse_fragment
from rocreport.document.builder import DocumentBuilder


def list_review_headings(results):
    builder = DocumentBuilder(results)
    page = parse_fragment(builder.render_review(builder.build_document()))
    return [get_text(heading) for heading in page.find_class("check")]
