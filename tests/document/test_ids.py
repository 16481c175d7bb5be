"""Passages, displays and printed results have ids that do not depend on the data."""

from helpers import make_config, make_test_configs, simulate_frame

import rocreport
from rocreport.common.html_tree import get_text, parse_fragment
from rocreport.document.builder import DocumentBuilder


def build_body(seed, **sections):
    config = make_config(tests=make_test_configs("a", "b", cutoffs={"prespecified": 1}), **sections)
    results = rocreport.analyze(config, simulate_frame(seed, tests=("a", "b")))
    return parse_fragment(DocumentBuilder(results).build_document().body)


def test_ids_are_unique_and_survive_new_data_and_a_new_analysis():
    before, after = build_body(1, subgroups="w"), build_body(2, subgroups=["site", "w"])
    ids = [[*body.xpath("./section[@id='results']/p/@id"), *body.xpath(".//figure/@id")] for body in (before, after)]
    assert len(ids[0]) > 15 and set(ids[0]) < set(ids[1])
    all_ids = after.xpath(".//@id")
    assert len(set(all_ids)) == len(all_ids)
    assert not after.xpath("./section[@id='results' or @id='method']/p[not(@id)]")


def test_a_printed_result_has_its_placeholder_path_as_id():
    body = build_body(1, discussion="{{ tests.b.auc.full }}")
    (generated, *_) = body.xpath("./section[@id='results']//data[@value='tests.b.auc']")
    assert get_text(generated) == get_text(body.get_element_by_id("discussion").find(".//data"))
