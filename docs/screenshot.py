"""Crop report.png from the PDF of the README's config. Run it with `make docs`."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pdfplumber
import yaml
from PIL import Image, ImageChops

import rocreport

ROOT = Path(__file__).parent.parent
RESOLUTION_DPI = 110
GAP_PIXELS = 36
MARGIN_POINTS = 60
PADDING_POINTS = 4
COLOR_COUNT = 128


def crop_passage(pdf: pdfplumber.PDF, first_line: str, last_line_text: str | None = None) -> Image.Image:
    """Crop from the line equal to `first_line` to the one that contains `last_line_text`, or to the page's end."""
    page, top = next(
        (page, line["top"]) for page in pdf.pages for line in page.extract_text_lines() if line["text"] == first_line
    )
    end_lines = [line for line in page.extract_text_lines() if last_line_text and last_line_text in line["text"]]
    bottom = next((line["bottom"] + PADDING_POINTS for line in end_lines if line["bottom"] > top), page.height)
    region = page.crop((MARGIN_POINTS, top - PADDING_POINTS, page.width - MARGIN_POINTS, bottom))
    image = region.to_image(RESOLUTION_DPI, antialias=True).original
    content_bottom = ImageChops.invert(image).getbbox()[3]
    return image.crop((0, 0, image.width, content_bottom))


def compose_columns(columns: Sequence[Sequence[Image.Image]]) -> Image.Image:
    column_width = columns[0][0].width + GAP_PIXELS
    height = max(sum(image.height + GAP_PIXELS for image in column) for column in columns)
    canvas = Image.new("RGB", (column_width * len(columns) + GAP_PIXELS, height + GAP_PIXELS), "white")
    for column_index, column in enumerate(columns):
        top = GAP_PIXELS
        for image in column:
            canvas.paste(image, (GAP_PIXELS + column_index * column_width, top))
            top += image.height + GAP_PIXELS
    return canvas


def render_screenshot() -> Image.Image:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    config = yaml.safe_load(re.findall(r"(?s)```yaml\n(.*?)```", readme)[0])
    config["data"]["file"] = ROOT / config["data"]["file"]
    with tempfile.TemporaryDirectory() as output_directory:
        rocreport.build(config, output_directory, formats=["pdf"])
        with pdfplumber.open(Path(output_directory) / "report.pdf") as pdf:
            accuracy_text = crop_passage(pdf, "Diagnostic Accuracy", "negative predictive value")
            left_column = [accuracy_text, crop_passage(pdf, "Table 1")]
            return compose_columns([left_column, [crop_passage(pdf, "Table 2"), crop_passage(pdf, "Figure 2")]])


if __name__ == "__main__":
    render_screenshot().quantize(COLOR_COUNT, Image.Quantize.FASTOCTREE).save(ROOT / "docs/report.png", optimize=True)
