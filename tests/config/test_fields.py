import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import PHQ9, analyze_scores, capture_error_text, make_config, write_study
from pydantic import ValidationError

from rocreport.config.introspection import iter_annotations, iter_sections
from rocreport.study import Study, load_study


def test_url_is_inline_text_and_not_a_file_name(tmp_path):
    study = load_study(write_study(tmp_path, extra="declarations: {protocol: 'See https://example.org/protocol.md'}"))
    protocol = study.declarations.protocol
    assert (protocol.text, protocol.file, protocol.location.line) == ("See https://example.org/protocol.md", None, 5)


@pytest.mark.parametrize(("value", "is_enabled"), [("true", True), ("Yes", True), ("false", False), ("no", False)])
def test_switch_enables_or_omits_its_section(tmp_path, value, is_enabled):
    study = load_study(write_study(tmp_path, extra=f"prevalence: 0.1\ndecision_curve: {value}"))
    assert (study.decision_curve is not None) == is_enabled


@pytest.mark.parametrize("create_sequence", [list, tuple, np.array, pd.Series])
def test_any_sequence_is_accepted_as_a_list(create_sequence):
    study = load_study(make_config(prevalence=create_sequence([0.1, 0.2])), has_frame=True)
    assert study.prevalence == (0.1, 0.2)


def test_misspelled_cutoff_rule_lists_the_rules():
    assert "youden" in capture_error_text(analyze_scores, [3, 5], [1, 4], {"cutoffs": {"exploratory": "yuoden"}})


def test_study_is_immutable():
    with pytest.raises(ValidationError, match="frozen"):
        load_study(PHQ9).tests[0].direction = "lower"
    for _, section_type in iter_sections(Study):
        for key, field in section_type.model_fields.items():
            origins = [getattr(annotation, "__origin__", None) for annotation in iter_annotations(field.annotation)]
            assert not any(origin in (list, dict, set) for origin in origins), key


def test_loading_a_config_does_not_import_numpy():
    script = (
        "import sys; from rocreport.study import load_study; load_study(sys.argv[1]); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, PHQ9], text=True) == "False\n"
