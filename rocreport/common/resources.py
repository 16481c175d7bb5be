"""Paths of the data files that are installed with rocreport."""

from pathlib import Path


def get_resource_path(relative_path: str) -> Path:
    """A wheel installs resources inside the package directory; a checkout has them in its parent."""
    package_directory = Path(__file__).resolve().parents[1]
    installed_path = package_directory / relative_path
    return installed_path if installed_path.exists() else package_directory.parent / relative_path
