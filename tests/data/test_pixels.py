import numpy as np
import pytest
from PIL import Image

from mlpsim.data.readers.images import pixels
from mlpsim.data.readers.images.fitting import fitted
from mlpsim.data.readers.images.pixels import read_pixels
from mlpsim.errors import InputError
from tests.data.support import encoded, pgm

VALUES = np.array([[0, 30, 60], [90, 120, 150]])


@pytest.mark.parametrize(
    "content",
    [
        pgm(VALUES, 150),
        b"P2\n3 2\n150\n0 30 60\n90 120 150\n",
        b"P2\r\n# by hand\r\n3 2 # size\r\n150\r\n0 30 60 # top\r\n90 120 150",
    ],
    ids=["binary", "text", "commented"],
)
def test_scaled_divides_by_the_files_maximum_and_stored_by_255(content):
    np.testing.assert_allclose(read_pixels(content, (3, 2)), VALUES / 150, rtol=1e-6)
    np.testing.assert_allclose(read_pixels(content, (3, 2), stored=True), VALUES / 255, rtol=1e-6)


def test_a_first_pixel_that_looks_like_a_space_is_a_pixel():
    values = [[10, 32], [35, 9]]
    np.testing.assert_allclose(read_pixels(pgm(values), (2, 2)) * 255, values, rtol=1e-6)


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("content", [pgm(VALUES * 400, 65535), encoded((VALUES * 400).astype(np.uint16))])
def test_16_bits_are_not_clipped_to_white(content, stored):
    np.testing.assert_allclose(read_pixels(content, (3, 2), stored), VALUES * 400 / 65535, rtol=1e-6)


def test_reducing_by_a_whole_factor_averages_blocks():
    values = np.random.default_rng(0).integers(0, 256, (120, 128))
    blocks = values.reshape(30, 4, 32, 4).mean(axis=(1, 3))
    np.testing.assert_allclose(read_pixels(pgm(values), (32, 30)) * 255, blocks, rtol=1e-5)


def test_a_pixel_on_a_border_counts_by_its_area():
    # Three columns become two: (0 + 30/2) / 1.5 and (30/2 + 60) / 1.5.
    np.testing.assert_allclose(read_pixels(pgm(VALUES), (2, 2)) * 255, [[10, 50], [100, 140]], rtol=1e-5)


def test_enlarging_repeats_pixels():
    np.testing.assert_allclose(read_pixels(pgm(VALUES), (6, 4)) * 255, np.kron(VALUES, np.ones((2, 2))), 1e-5)


@pytest.mark.parametrize("turned", [False, True])
def test_crop_keeps_the_middle_and_pad_adds_black(turned):
    turn = np.transpose if turned else np.asarray
    wide = pgm(turn([[10, 20, 30, 40], [50, 60, 70, 80]]))
    np.testing.assert_allclose(read_pixels(wide, (2, 2), fit="crop") * 255, turn([[20, 30], [60, 70]]), 1e-5)
    padded = [[0] * 4, [10, 20, 30, 40], [50, 60, 70, 80], [0] * 4]
    np.testing.assert_allclose(read_pixels(wide, (4, 4), fit="pad") * 255, turn(padded), 1e-5)


def test_a_very_long_strip_is_averaged_too():
    strip = pgm(np.repeat([[0, 255]], 50_000, axis=1))
    np.testing.assert_allclose(read_pixels(strip, (2, 2)), [[0, 1], [0, 1]], atol=1e-4)


def test_a_large_jpeg_is_decoded_small_and_looks_the_same(monkeypatch):
    photo = Image.radial_gradient("L").resize((2400, 1600)).convert("RGB")
    whole, content, decoded = read_pixels(encoded(photo, "BMP"), (32, 30)), encoded(photo, "JPEG"), []
    monkeypatch.setattr(
        pixels, "fitted", lambda gray, *rest: decoded.append(gray.shape) or fitted(gray, *rest)
    )
    np.testing.assert_allclose(read_pixels(content, (32, 30)), whole, atol=0.01)
    assert decoded == [(200, 300)]


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "CMYK", "LAB", "I", "F"])
def test_every_mode_keeps_black_and_white(mode):
    board = Image.fromarray(np.array([[0, 255], [255, 0]], np.uint8))
    image = Image.merge("LAB", [board] * 3) if mode == "LAB" else board.convert(mode)
    content = encoded(image, "TIFF")
    np.testing.assert_allclose(read_pixels(content, (2, 2)), [[0, 1], [1, 0]], atol=0.01)


def test_color_becomes_its_brightness_and_transparency_white():
    colors = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 0, 255], [0, 0, 0, 0]]], np.uint8)
    np.testing.assert_allclose(read_pixels(encoded(colors), (2, 2)), [[0.299, 0.587], [0, 1]], atol=0.003)


def test_a_photo_stored_sideways_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    content = encoded(np.rot90(VALUES).astype(np.uint8), exif=exif)
    np.testing.assert_allclose(read_pixels(content, (3, 2)) * 255, VALUES, rtol=1e-6)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not an image"),
        (b"Dear reader", "not an image"),
        (pgm(VALUES)[:-1], "cut short"),
        (b"P2 3 2 150 0 30", "cut short"),
        (b"P2 2 1 150 0 x", "damaged"),
        (b"P2 2 1 150 0 nan", "damaged"),
        (b"P5 0 0 255 ", "empty"),
        (pgm(VALUES, 0), "damaged"),
        (encoded(np.random.default_rng(0).integers(0, 255, (40, 40), np.uint8))[:500], "cut short"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_says_why(content, reason):
    with pytest.raises(InputError, match=reason):
        read_pixels(content, (2, 2))


def test_an_image_past_pillows_limit_is_refused(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(InputError, match="too large"):
        read_pixels(encoded(np.zeros((8, 8), np.uint8)), (2, 2))


def test_real_files_of_odd_kinds(real_data):
    files = (real_data / "images" / "odd").iterdir()
    pictures = {file.name: read_pixels(file.read_bytes(), (32, 30)) for file in files}
    assert len(pictures) == 9
    for name, picture in pictures.items():
        assert 0 <= picture.min() < picture.max() - 0.2 < 0.801, name
    for pair in (("Landscape_1.jpg", "Landscape_6.jpg"), ("hopper.bmp", "hopper.webp")):
        assert np.abs(pictures[pair[0]] - pictures[pair[1]]).mean() < 0.02
