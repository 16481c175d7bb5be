"""The Cohort of a 2 x 2 table in the config."""

from dataclasses import replace

import numpy as np

from rocreport.cohort.builder import SampleConfig, build_cohort
from rocreport.cohort.model import Cohort
from rocreport.common.diagnostics import SourceLocation
from rocreport.config.counts import RESULT_COLUMN
from rocreport.config.study import BaseStudy
from rocreport.readers.sheet import Column, Layout, Sheet


def build_counts_cohort(study: BaseStudy) -> Cohort:
    """Build the cohort of the equivalent file with data.case_count and data.control_count."""
    counts = study.data.counts
    assert counts
    location = SourceLocation(file="data.counts")
    cells: dict[str, list[object]] = {
        RESULT_COLUMN: ["positive", "negative"],
        "cases": [counts.tp, counts.fn],
        "controls": [counts.fp, counts.tn],
    }
    columns = {
        name: Column.from_values(replace(location, column=name), values, number)
        for number, (name, values) in enumerate(cells.items(), 1)
    }
    sample = SampleConfig(
        key_path=(),
        data=study.data.model_copy(update={"case_count": "cases", "control_count": "controls"}),
        reference=study.reference,
        inconclusive_as=study.reference.inconclusive_as,
        tests=study.tests,
    )
    sheet = Sheet(location=location, layout=Layout(format="counts"), columns=columns, row_numbers=np.array([2, 3]))
    return build_cohort(sheet, sample)
