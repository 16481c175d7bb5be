"""The author's image files: decoding without metadata, and encoding in the formats of the other figures."""

import base64
import io
import warnings
from collections.abc import Collection
from pathlib import Path

from PIL import Image, ImageOps

from rocreport.common import limits
from rocreport.common.diagnostics import InputError
from rocreport.common.text_files import check_file, create_file_error
from rocreport.figures.specs import ImageSpec, RenderedFigure

INPUT_FORMATS = ("PNG", "JPEG", "TIFF")
MAX_WIDTH_INCHES = 170 / 25.4
MIN_DPI = 200  # a small image is printed narrower instead of at a lower resolution
MAX_EMBEDDED_SIZE = (2000, 2200)  # pixels; at least 300 dpi on a manuscript page


def load_image(path: Path) -> ImageSpec:
    check_file(path, limits.MAX_IMAGE_BYTES)
    size_message = f"the image exceeds the limit of {limits.MAX_IMAGE_PIXEL_COUNT:,} pixels."
    size_error = create_file_error(path, "limit-exceeded", size_message, "Save it at a lower resolution.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=INPUT_FORMATS) as image:
            if image.width * image.height > limits.MAX_IMAGE_PIXEL_COUNT:
                raise size_error
            if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
                raise create_file_error(path, "invalid-image", "the image has several pages.", "Save one page.")
            if image.mode in ("I", "F"):
                message = "the image has 32 bits per channel."
                raise create_file_error(path, "invalid-image", message, "Save it with 8 bits per channel.")
            return ImageSpec(png=_encode_image(_copy_pixels(image), "PNG", compress_level=1))
    except InputError:  # a subclass of ValueError
        raise
    except Image.DecompressionBombError:
        raise size_error from None
    except OSError, SyntaxError, ValueError:
        message = "the file is not a readable PNG, JPEG or TIFF image."
        raise create_file_error(path, "invalid-image", message, "Export it in one of these formats.") from None


def render_image(spec: ImageSpec, formats: Collection[str]) -> RenderedFigure:
    """The bundle's TIFF and PDF keep every pixel. The copies embedded in documents are reduced to print resolution."""
    image = Image.open(io.BytesIO(spec.png))
    dpi = max(MIN_DPI, image.width / MAX_WIDTH_INCHES)
    width, height = image.width / dpi, image.height / dpi
    files = {}
    if "tif" in formats:
        files["tif"] = _encode_image(image, "TIFF", dpi=(dpi, dpi), compression="tiff_lzw")
    if "pdf" in formats:
        files["pdf"] = _encode_image(image, "PDF", resolution=dpi, quality=95, creationDate=None, modDate=None)
    if {"png", "svg"} & set(formats):
        image.thumbnail(MAX_EMBEDDED_SIZE, Image.Resampling.LANCZOS)
        png = _encode_image(image, "PNG")
        size = f'width="{image.width}" height="{image.height}"'
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {image.width} {image.height}">'
            f'<image {size} href="data:image/png;base64,{base64.b64encode(png).decode()}"/></svg>'
        )
        files |= {name: content for name, content in (("png", png), ("svg", svg.encode())) if name in formats}
    return RenderedFigure(width=width, height=height, files=files, diagnostics=())


def _copy_pixels(image: Image.Image) -> Image.Image:
    """Return an upright RGB copy on a white background. A new image has none of the original's metadata."""
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):  # Pillow's conversion clips 16-bit values instead of scaling them
        upright = upright.convert("I").point(lambda value: value / 257)
    foreground, copy = upright.convert("RGBA"), Image.new("RGB", upright.size, "white")
    copy.paste(foreground, mask=foreground)
    return copy


def _encode_image(image: Image.Image, file_format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()
