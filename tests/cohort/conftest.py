import pytest
from data_helpers import load_file_cohort, write_data_file


@pytest.fixture
def load_csv(tmp_path):
    """Return a function that writes a CSV file and loads it with the given config sections."""
    return lambda content, *arguments, **sections: load_file_cohort(
        write_data_file(tmp_path, content), *arguments, **sections
    )
