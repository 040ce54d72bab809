"""What holds for any picture, name or damage."""

import gzip
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mlpsim.data.readers.images.pixels import read_pixels
from mlpsim.errors import InputError
from tests.data.support import encoded, idx, load, npz, pgm, saved, tarred, zipped

seeded = settings(max_examples=30, derandomize=True, database=None, deadline=None)
pictures = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=20))
stacks = arrays(np.uint8, array_shapes(min_dims=3, max_dims=3, min_side=2, max_side=6))
sizes = st.tuples(st.integers(2, 20), st.integers(2, 20))
fits = st.sampled_from(["stretch", "crop", "pad"])


def loaded(name, content, **chosen):
    with tempfile.TemporaryDirectory() as folder:
        return load(saved(Path(folder), name, content), **chosen)


@seeded
@given(pictures, sizes, fits, st.sampled_from(["PNG", "BMP", "TIFF", "GIF", "TGA"]))
def test_every_lossless_format_gives_the_same_pixels(picture, size, fit, kind):
    found = read_pixels(encoded(picture, kind), size, fit=fit)
    assert found.shape == size[::-1]
    np.testing.assert_allclose(found, read_pixels(pgm(picture), size, fit=fit), atol=1e-6)


@seeded
@given(pictures, sizes)
def test_stretching_keeps_the_mean_and_padding_dilutes_it(picture, size):
    ratio = picture.shape[1] / picture.shape[0] / (size[0] / size[1])
    for fit, share in (("stretch", 1), ("pad", min(ratio, 1 / ratio))):
        mean = read_pixels(pgm(picture), size, fit=fit).mean()
        assert mean == pytest.approx(picture.mean() / 255 * share, abs=1e-5)


@seeded
@given(stacks, sizes, fits)
def test_every_container_gives_the_same_examples(stack, size, fit):
    stack[0, 0, 0] = 255  # or an array of zeros and ones would be taken as black and white
    files = {f"{row}.png": encoded(picture) for row, picture in enumerate(stack)}
    sources = {"a.zip": zipped(files), "a.tgz": tarred(files), "a.idx": idx(stack), "a.npz": npz(X=stack)}
    first, *others = (loaded(*source, size=f"{size[0]}x{size[1]}", fit=fit) for source in sources.items())
    for other in others:
        np.testing.assert_allclose(other.inputs, first.inputs, atol=1e-6)


@seeded
@given(st.lists(st.text("abé_-1", min_size=1, max_size=6), min_size=2, max_size=8, unique=True), st.data())
def test_each_image_gets_the_label_of_its_own_row(stems, data):
    names = [f"p{stem}.pgm" for stem in stems]
    rows = data.draw(st.permutations([f"{name},of {name}\n" for name in names]))
    files = dict.fromkeys(names, pgm([[0]])) | {"labels.csv": "file,label\n" + "".join(rows)}
    read = loaded("a.zip", zipped(files), encoding="utf-8")
    assert read.labels["label"].tolist() == [f"of {name}" for name in read.names]


STACK = np.arange(48, dtype=np.uint8).reshape(3, 4, 4)
IMAGES = {"a.png": encoded(STACK[0]), "a.jpg": encoded(STACK[1], "JPEG"), "a.pgm": pgm(STACK[2])}
WHOLE = IMAGES | {
    "a.zip": zipped({"inner.zip": zipped(IMAGES), "labels.csv": "file,y\na.png,1\na.jpg,2\n"}),
    "a.tgz": tarred(IMAGES),
    "a.idx": idx(STACK),
    "a.idx.gz": gzip.compress(idx(STACK)),
    "a.npz": npz(X=STACK, y=[0, 1, 2]),
}


@pytest.mark.parametrize("name", WHOLE)
@seeded
@given(st.data())
def test_a_damaged_file_gives_pixels_or_a_message(name, data):
    content = WHOLE[name]
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=3))
    rest = content[start + len(patch) :] if patch else b""
    with suppress(InputError):
        inputs = loaded(name, content[:start] + patch + rest).inputs
        assert ((inputs >= 0) & (inputs <= 1)).all()
