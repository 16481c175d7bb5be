"""The author's own tables and figures."""

import io
import zipfile

import docx
import openpyxl
import pdfplumber
import pytest
import yaml
from helpers import PHQ9, capture_error_text, render_body
from PIL import Image

import rocreport
from rocreport.common import limits
from rocreport.common.html_tree import get_text
from rocreport.figures.images import load_image
from rocreport.study import load_study
from rocreport.workflows.build import run_build
from rocreport.workflows.submission import SubmissionTarget

TABLE = "| Assay | Range |\n|---|--:|\n| *CRP* | a \\| b |\n| AUC | {{ auc }} |\n"
IMAGE = '![Two visits](design.jpg "Study Design")'


@pytest.fixture
def write_config(tmp_path):
    directory = tmp_path / "study"
    directory.mkdir()
    exif = Image.Exif()
    exif[0x013B], exif[0x0112] = "Photographer", 6  # the artist, and a rotation by 90 degrees
    Image.new("RGB", (400, 900), "red").save(directory / "design.jpg", exif=exif)

    def write(**sections):
        config = {"extends": str(PHQ9), "intervals": {"replicates": 50}, **sections}
        (directory / "study.yaml").write_text(yaml.safe_dump(config))
        return directory / "study.yaml"

    return write


def find_display(body, name):
    return body.xpath(f".//figure[@data-name='{name}']")[0]


def list_cells(display):
    return [[get_text(cell) for cell in row] for row in display.iter("tr")]


def test_prose_displays_are_numbered_by_first_mention(write_config):
    text = (
        f"Compare {{{{ table.assays }}}}.\n\nTable: Assays {{#assays}}\n\n{TABLE}"
        f"Note: As in {{{{ figure.design }}}}.\n\n{IMAGE}\n\n{TABLE}\nTable: Second {{#second}}\n\nEnd."
    )
    body = render_body(rocreport.analyze(write_config(introduction=text, report={"supplement": ["second"]})))
    paragraphs = [get_text(block) for block in body.get_element_by_id("introduction")[1:-1]]
    assert paragraphs == ["Compare Table 1.", "See Figure 1.", "See Table S1.", "End."]
    table = find_display(body, "assays")
    assert list_cells(table) == [["Assay", "Range"], ["CRP", "a | b"], ["AUC", ".93"]]
    assert get_text(table.find_class("note")[0]) == "Note. As in Figure 1."
    assert get_text(find_display(body, "second").find_class("caption")[0]) == "Second"
    assert find_display(body, "design").find("img").get("alt") == "Two visits"


@pytest.mark.parametrize(
    "content", ['Item,"Cost, net"\n<b>*x*</b>,"1,50"\n{{ n }}\n', "Item;Cost, net\r\n<b>*x*</b>;1,50\r\n{{ n }};\r\n"]
)
def test_csv_cells_stay_text(write_config, content):
    config = write_config(tables={"unit_costs": {"file": "costs.csv", "title": "Costs"}})
    (config.parent / "costs.csv").write_text(content, encoding="utf-8-sig")
    table = find_display(render_body(rocreport.analyze(config)), "unit-costs")
    assert list_cells(table) == [["Item", "Cost, net"], ["<b>*x*</b>", "1,50"], ["{{ n }}", ""]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![a](../other.png)", "outside the config's directory"),
        ("![a](link.png)", "outside the config's directory"),
        ("![a](https://example.invalid/a.png)", "is a URL"),
        ("Text ![a](design.jpg)", "not a paragraph of its own"),
        ("![](design.jpg)", "no alt text"),
        (TABLE + "| a | b | c |", "has 3 cells, but its header has 2"),
    ],
)
def test_invalid_prose_displays_are_rejected(write_config, tmp_path, text, expected):
    config = write_config(introduction=text)
    Image.new("RGB", (9, 9)).save(tmp_path / "other.png")
    (config.parent / "link.png").symlink_to(tmp_path / "other.png")
    assert expected in capture_error_text(load_study, config)


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        ({"introduction": IMAGE + "{#roc}"}, "belongs to another table or figure"),
        ({"author_note": IMAGE}, "cannot contain a table or an image"),
        ({"introduction": "![a](study.yaml)"}, "not a readable PNG, JPEG or TIFF"),
        ({"introduction": "![a](desing.jpg)"}, 'Did you mean "design.jpg"?'),
    ],
)
def test_unusable_displays_are_rejected(write_config, sections, expected):
    assert expected in capture_error_text(render_body, rocreport.analyze(write_config(**sections)))


def test_images_are_input_files_with_a_size_limit(write_config, monkeypatch):
    config = write_config(introduction=IMAGE)
    assert config.parent / "design.jpg" in load_study(config).list_input_files()
    monkeypatch.setattr(limits, "MAX_IMAGE_PIXEL_COUNT", 1000)
    assert "limit of 1,000 pixels" in capture_error_text(load_image, config.parent / "design.jpg")


@pytest.mark.parametrize(("mode", "color", "expected"), [("I;16", 257 * 100, 100), ("RGBA", (0, 0, 0, 0), 255)])
def test_deep_and_transparent_images_keep_their_appearance(tmp_path, mode, color, expected):
    Image.new(mode, (4, 4), color).save(tmp_path / "image.png")
    assert Image.open(io.BytesIO(load_image(tmp_path / "image.png").png)).getpixel((0, 0)) == (expected,) * 3


def test_blinded_bundle_has_masked_tables_and_images_without_metadata(write_config, tmp_path):
    config = write_config(
        introduction="See {{ table.sites }} and {{ figure.design }}.",
        tables={"sites": {"file": "sites.csv", "title": "Sites"}},
        figures={"design": {"file": "design.jpg", "title": "Design", "alt": "Visits at Northgate"}},
        report={"mask": ["Northgate"], "dpi": 150, "drop": ["flow", "distributions", "stability", "curve"]},
    )
    (config.parent / "sites.csv").write_text("Site,Count\nNorthgate,=1+1\n")
    output_directory = tmp_path / "bundle"
    outcome = run_build(config, SubmissionTarget(output_directory=output_directory, blind=True))
    assert "unmasked-image" in [warning.code for warning in outcome.warnings]
    word = docx.Document(output_directory / "manuscript.docx")
    assert [cell.text for cell in word.tables[0].rows[1].cells] == ["[masked]", "=1+1"]
    assert word.element.xpath("//wp:docPr/@descr")[0] == "Visits at [masked]"
    assert ("[masked]", "=1+1") in openpyxl.load_workbook(output_directory / "tables.xlsx")["Table 1"].values
    with pdfplumber.open(output_directory / "manuscript.pdf") as pdf:
        assert [image["srcsize"] for page in pdf.pages for image in page.images] == [(900, 400)]
    with Image.open(output_directory / "figures/Figure1.tif") as image:
        assert image.size == (900, 400)
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        assert not [name for name in archive.namelist() if b"Photographer" in archive.read(name)]
