from collections import Counter

import numpy as np
import pytest

from mlpsim.data.dataset import no_report
from mlpsim.data.generators import drawn_faces
from mlpsim.errors import Cancelled

SIZE = (32, 30)
CLASS_COUNTS = {"pose": 4, "eyes": 2, "person": 20, "expression": 4}


def draw_faces(count, size, noise, seed, report=no_report):
    return drawn_faces.draw_faces("Faces", count, size, noise, seed, report)


def pictures(faces):
    return faces.inputs.reshape(-1, *faces.image_shape)


@pytest.fixture(scope="module")
def faces():
    return draw_faces(640, SIZE, 0.03, 0)


def mean_picture(faces, **wanted: str):
    chosen = np.all([np.array(faces.labels[label]) == value for label, value in wanted.items()], axis=0)
    return pictures(faces)[chosen].mean(axis=0)


def test_640_pictures_cover_every_combination_once(faces) -> None:
    assert list(faces.labels) == list(CLASS_COUNTS)
    assert len(set(zip(*faces.labels.values(), strict=True))) == 640
    assert "ada_left_happy_open" in faces.names


@pytest.mark.parametrize("count", [8, 13, 50, 333, 700])
def test_any_count_is_balanced_and_uniquely_named(count: int) -> None:
    drawn = draw_faces(count, (8, 8), 0.0, 0)
    assert len(set(drawn.names)) == len(pictures(drawn)) == count
    for label, classes in CLASS_COUNTS.items():
        tally = Counter(drawn.labels[label])
        assert len(tally) == min(classes, count)
        assert max(tally.values()) - min(tally.values()) <= 1


@pytest.mark.parametrize(("width", "height"), [(8, 8), (17, 23), (64, 8), (128, 120)])
def test_any_size_gives_pictures_in_range(width: int, height: int) -> None:
    pixels = pictures(draw_faces(8, (width, height), 0.2, 0))
    assert pixels.shape == (8, height, width)
    assert pixels.dtype == np.float32
    assert 0 <= pixels.min() < pixels.max() <= 1


def test_a_larger_size_shows_the_same_scenes() -> None:
    small, large = (pictures(draw_faces(8, size, 0.0, 0)) for size in (SIZE, (64, 60)))
    assert np.abs(large.reshape(8, 30, 2, 32, 2).mean(axis=(2, 4)) - small).mean() < 0.02


def test_the_seed_decides_the_pictures_but_not_the_labels() -> None:
    first, again, other = (draw_faces(8, SIZE, 0.03, seed) for seed in (1, 1, 2))
    assert np.array_equal(pictures(first), pictures(again))
    assert np.abs(pictures(first) - pictures(other)).mean() > 0.05
    np.testing.assert_equal(first.labels, other.labels)


def test_noise_is_a_standard_deviation() -> None:
    clean, noisy = (pictures(draw_faces(8, SIZE, noise, 0)) for noise in (0.0, 0.03))
    assert (noisy - clean).std() == pytest.approx(0.03, rel=0.05)


def test_faces_stand_out_from_dark_rooms(faces) -> None:
    assert pictures(faces)[:, :20, :4].mean() < 0.25
    assert pictures(faces)[:, 10:18, 13:19].mean() > 0.4


def test_sunglasses_darken_the_eyes_and_not_the_chin(faces) -> None:
    bare, shaded = (mean_picture(faces, pose="straight", eyes=eyes) for eyes in ("open", "sunglasses"))
    darkening = bare - shaded
    assert darkening[12:14, 12:20].mean() > 0.2
    assert abs(darkening[18:21, 12:20].mean()) < 0.05


def test_left_is_the_persons_own_left(faces) -> None:
    difference = mean_picture(faces, pose="left") - mean_picture(faces, pose="right")
    assert difference[8:20, 16:].mean() > 0.05
    assert difference[8:20, :16].mean() < -0.05


def test_progress_rises_to_one() -> None:
    fractions: list[float] = []
    draw_faces(30, SIZE, 0.03, 0, fractions.append)
    assert fractions == sorted(set(fractions))
    assert len(fractions) > 1
    assert fractions[-1] == 1


def test_progress_can_cancel() -> None:
    def cancel(fraction: float) -> None:
        raise Cancelled

    with pytest.raises(Cancelled):
        draw_faces(5000, SIZE, 0.03, 0, cancel)
