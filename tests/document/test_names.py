import pytest
from helpers import make_config, simulate_frame

import rocreport
from rocreport.document.builder import DocumentBuilder


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Plasma Aβ42 and TNF-α", "PLASMA Aβ42 AND TNF-α"),
        ("Ferritin below 30 µg/L or 2 μmol/L", "FERRITIN BELOW 30 µg/L OR 2 μmol/L"),
        ("ß-hCG, factor ⅷ and µ-opioids", "ß-HCG, FACTOR ⅷ AND µ-OPIOIDS"),
        ("Sjögren, шкала", "SJÖGREN, ШКАЛА"),
    ],
)
def test_the_running_head_keeps_the_case_of_symbols(title, expected):
    results = rocreport.analyze(make_config(title=title), simulate_frame())
    assert DocumentBuilder(results).build_document().running_head == expected
