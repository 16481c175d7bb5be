import pytest
from helpers import PHQ9, find_program, require_pdf_support

import rocreport


@pytest.fixture(scope="session")
def phq9():
    return rocreport.analyze(PHQ9)


@pytest.fixture(scope="session")
def phq9_output(tmp_path_factory):
    """The directory with the PHQ-9 report in every format."""
    require_pdf_support()
    directory = tmp_path_factory.mktemp("phq9")
    rocreport.build(PHQ9, directory)
    return directory


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = find_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite the files in tests/snapshots")
