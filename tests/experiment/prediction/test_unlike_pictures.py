"""Pictures that are unlike a network's training pictures get a note, and negatives can be inverted."""

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import mlpsim
from mlpsim.cli import main
from mlpsim.experiment.prediction.picture_summary import PictureSummary
from tests.data.support import load


def bar(seed, shape=(16, 16)):
    """A light bar on a dark ground, which is upright for odd seeds."""
    random = np.random.default_rng(seed)
    pixels = random.uniform(0.02, 0.1, shape)
    place = random.integers(6, 9)
    pixels[(slice(3, 13), slice(place, place + 2))[:: 1 if seed % 2 else -1]] = 0.9
    return pixels


def saved(pixels, path):
    Image.fromarray(np.rint(pixels * 255).astype(np.uint8)).save(path)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bars")
    np.savez(folder / "bars.npz", X=[bar(seed) for seed in range(60)], y=np.arange(60) % 2)
    result = mlpsim.train(folder / "bars.npz", epochs=20, fit="pad")
    result.save(folder / "bars.mlpsim")
    result.export(folder / "model.json")
    result.export(folder / "model.npz")
    return folder


@pytest.mark.parametrize("name", ["bars.mlpsim", "model.json", "model.npz"])
def test_a_negative_gets_a_note_and_can_be_inverted(folder, name):
    network, pictures = mlpsim.load(folder / name), np.array([bar(seed) for seed in range(100, 110)])
    assert network.predict(pictures).notes == []
    with pytest.warns(UserWarning, match="10 pictures.* light where .*invert=True"):
        assert all(network.predict(1 - pictures).looks_inverted)
    found = network.predict(1 - pictures, invert=True)
    assert (found.answers, found.notes) == (list("01" * 5), [])


def test_the_command_inverts_a_photo_of_ink_on_gray_paper(folder, tmp_path):
    line = ["predict", str(folder / "model.npz"), str(saved(0.75 - 0.6 * bar(101), tmp_path / "ink.png"))]
    assert "--invert" in CliRunner().invoke(main, line).stderr
    result = CliRunner().invoke(main, [*line, "--invert"])
    assert (result.stdout.splitlines()[1][:10], result.stderr) == ("ink.png,1,", "")


@pytest.mark.parametrize(
    ("pixels", "how"),
    [
        (np.ones((16, 16)), "blank"),
        (np.zeros((16, 16)), "blank"),
        (bar(101) / 8, "far darker"),
        (0.85 + bar(101) / 8, "far lighter"),
    ],
)
def test_other_unlike_pictures_get_a_note_without_the_offer(folder, pixels, how):
    with pytest.warns(UserWarning, match=how):
        found = mlpsim.load(folder / "model.npz").predict(pixels)
    assert (len(found.notes), found.looks_inverted) == (1, [False])
    assert "invert" not in found.notes[0]


@pytest.mark.filterwarnings("ignore:The picture .* is far darker")  # since half of it is padding
def test_padding_stays_black_when_a_picture_is_inverted(folder, tmp_path):
    network, wide = mlpsim.load(folder / "model.npz"), bar(101, (16, 32))
    expected = network.predict(saved(wide, tmp_path / "a.png")).inputs
    found = network.predict(saved(1 - wide, tmp_path / "b.png"), invert=True).inputs
    np.testing.assert_allclose(found, expected, atol=0.005)


def test_few_training_pictures_do_not_make_new_ones_look_inverted():
    """A picture resembles a mean that includes it, so new pictures would seem unlike the training ones."""
    pictures = np.random.default_rng(0).normal(0.5, 0.05, (210, 16 * 16))
    summary = PictureSummary.of(pictures[:10], (16, 16))
    assert not summary.unusual_pictures(pictures[10:], (16, 16)).inverted.any()


def test_only_pictures_can_be_inverted():
    with pytest.raises(mlpsim.InputError, match="does not take pictures"):
        mlpsim.train("xor", epochs=1).predict([0, 1], invert=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", ["mnist/t10k-images-idx3-ubyte.gz", "images/att_faces.tar.gz", "cmu-faces/faces_4.tar.gz"]
)
def test_real_held_out_pictures_get_no_note_and_their_negatives_do(real_data, source):
    dataset = load(real_data / source)
    pictures = np.random.default_rng(0).permutation(dataset.inputs)[:2000]
    training, held_out = np.split(pictures, [len(pictures) * 6 // 10])
    summary = PictureSummary.of(training, dataset.image_size)
    assert summary.unusual_pictures(held_out, dataset.image_size).notes(dataset.names) == []
    alone = [
        summary.unusual_pictures(1 - picture[None], dataset.image_size).inverted[0]
        for picture in held_out[:100]
    ]
    assert np.mean(alone) >= 0.95


def test_inverting_brings_gray_paper_to_the_training_levels(folder):
    found = mlpsim.load(folder / "model.npz").predict(0.75 - 0.55 * bar(101), invert=True)
    np.testing.assert_allclose(found.inputs[0], bar(101).ravel(), atol=0.03)
