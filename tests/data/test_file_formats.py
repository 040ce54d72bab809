import numpy as np
import pillow_heif
import pytest
from PIL import Image

from mlpsim.data.readers.file_formats import image_extensions, is_photo
from mlpsim.errors import InputError
from tests.data.support import encoded, load, saved, write_files

GRADIENT = Image.linear_gradient("L").resize((96, 64)).convert("RGB")


def test_heic_is_read_upright_by_the_decoder_that_users_have(tmp_path):
    exif, path = Image.Exif(), tmp_path / "IMG_1.HEIC"
    exif[0x0112] = 6
    pillow_heif.from_pillow(GRADIENT.rotate(90, expand=True)).save(path, quality=95, exif=exif.tobytes())
    with Image.open(path) as image:
        assert type(image).__module__.startswith("pi_heif.")
    assert is_photo(path) and ".heic" in image_extensions()
    expected = load(saved(tmp_path, "same.png", encoded(GRADIENT))).inputs
    assert np.abs(load(path).inputs - expected).max() < 0.03


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("IMG_1.DNG", encoded(GRADIENT, "TIFF"), r"camera RAW photo \(DNG\).*export it as JPEG"),
        ("IMG_1.MOV", b"\0\0\0\x14ftypqt  ", r"video \(MOV\).*Live Photo"),
        ("IMG_1.AAE", b"<?xml version='1.0'?>\n<plist>\n</plist>", "sidecar"),
        ("drawing.svg", b"<svg>\n</svg>", "an SVG drawing, which"),
        ("renamed.jpg", b"\xff\x0a" + bytes(30), "JPEG XL"),
        ("scan", bytes(128) + b"DICM", "DICOM"),
        ("paper.pdf", b"%PDF-1.7\n", "PDF document"),
        ("photos.7z", b"7z\xbc\xaf\x27\x1c", "7-Zip archive.*zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, content, words):
    folder = write_files(tmp_path / "photos", ["a/1.pgm", "b/1.pgm"])
    with pytest.raises(InputError, match=words) as alone:
        load(saved(folder / "a", name, content))
    [skipped] = load(folder).skipped
    assert skipped.what == f"a/{name}" and skipped.reason in str(alone.value)
