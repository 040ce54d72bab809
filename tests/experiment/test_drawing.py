"""Digits that are drawn with a mouse, at any place and size, are prepared so that a network knows them."""

import numpy as np
import pytest

from mlpsim.experiment.hidden_space.drawing import Drawing, ink_style
from mlpsim.experiment.setup.new_run import new_run


def arc(x, y, across, down, start, end):
    angles = np.radians(np.linspace(start, end, 12))
    return list(zip(x + across * np.cos(angles), y - down * np.sin(angles), strict=True))


# Lines and arcs, as a mouse makes them. They share nothing with the strokes of the synthetic digits.
MOUSE_DIGITS = {
    "0": [arc(0.3, 0.5, 0.3, 0.5, 90, 450)],
    "1": [[(0.34, 0), (0.28, 1)]],
    "2": [[*arc(0.3, 0.27, 0.28, 0.27, 160, -40), (0, 1), (0.7, 1)]],
    "3": [arc(0.27, 0.24, 0.3, 0.24, 150, -90) + arc(0.27, 0.74, 0.35, 0.26, 90, -150)],
    "4": [[(0.1, 0), (0, 0.55), (0.7, 0.55)], [(0.55, 0), (0.52, 1)]],
    "5": [[(0.65, 0), (0.1, 0.02), (0.06, 0.42), *arc(0.27, 0.7, 0.35, 0.3, 110, -145)]],
    "6": [arc(0.5, 0.7, 0.5, 0.7, 95, 180) + arc(0.3, 0.74, 0.3, 0.26, 180, 530)],
    "7": [[(0, 0.02), (0.68, 0), (0.28, 1)]],
    "8": [arc(0.3, 0.23, 0.25, 0.23, -90, 270), arc(0.3, 0.73, 0.29, 0.27, 90, 450)],
    "9": [[*arc(0.3, 0.25, 0.28, 0.25, 0, 360), (0.52, 1)]],
}


def drawing_of(strokes):
    drawing = Drawing()
    for points in strokes:
        for start, end in zip([points[0], *points], points, strict=False):
            drawing = drawing.with_line(tuple(start), tuple(end))
    return drawing


def by_mouse(digit, random):
    """Return the digit at a random place, size and slant, from a hand that shakes."""
    size = random.uniform(0.25, 0.9)
    distortion = size * np.array([[random.uniform(0.85, 1.2), 0], [random.normal(-0.05, 0.08), 1]])
    corner = random.uniform(0, 1 - size, 2)
    shaken = (np.array(stroke) + random.normal(0, 0.015, (len(stroke), 2)) for stroke in MOUSE_DIGITS[digit])
    return drawing_of([stroke @ distortion + corner for stroke in shaken])


def share_recognized(run, each):
    random, style, digits = np.random.default_rng(0), ink_style(run.problem), list(MOUSE_DIGITS) * each
    pictures = [style.picture_of(by_mouse(digit, random)).ravel() for digit in digits]
    return np.mean(np.array(run.model().predict(pictures)) == digits)


@pytest.mark.parametrize(("paper", "ink"), [(0, 255), (220, 40), ((250, 240, 200), (20, 40, 160))])
def test_a_drawing_gets_the_ink_and_paper_of_the_training_pictures(tmp_path, paper, ink):
    digits = new_run({"source": "drawn-digits", "examples": 1000, "size": (14, 14)}).problem.dataset
    paper, ink, path = np.array(paper), np.array(ink), tmp_path / "digits.npz"
    pictures = (paper + digits.inputs.reshape(-1, 14, 14, 1) * (ink - paper)).squeeze()
    np.savez(path, x=pictures.astype(np.uint8), y=digits.labels["digit"].astype(int))
    run = new_run({"source": path, "color": paper.size == 3, "epochs": 15}).finished()
    assert ink_style(run.problem).picture_of(Drawing()) == pytest.approx(
        np.broadcast_to(paper / 255, (14, 14, paper.size)), abs=0.01
    )
    assert share_recognized(run, 3) >= 0.85


def test_the_place_and_size_of_a_drawing_do_not_matter():
    style = ink_style(new_run({"source": "drawn-digits", "examples": 100}).problem)
    seven = np.array(MOUSE_DIGITS["7"][0])
    large, small = (style.picture_of(drawing_of([points])) for points in (seven, 0.2 * seven + 0.7))
    assert np.abs(large - small).mean() < 0.01
    for points in ([(0.5, 0.5)], [(0, 0.5), (1, 0.5)]):  # a dot and a dash have no height
        assert 0 < style.picture_of(drawing_of([points])).mean() < 0.2


def test_the_eraser_cuts_a_stroke_in_two():
    line = drawing_of([[(0, 0.5), (1, 0.5)]])
    left, right = line.erased_along((0.5, 0), (0.5, 1)).strokes
    assert left[:, 0].max() < 0.45 and right[:, 0].min() > 0.55
    assert not line.erased_along((0, 0.5), (1, 0.5)).strokes


def test_photos_are_not_ink_on_paper():
    assert ink_style(new_run({"source": "drawn-faces", "examples": 40}).problem) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings"),
    [("mnist/t10k-images-idx3-ubyte.gz", {"epochs": 15}), ("tables/optdigits.tra", {"shape": "8x8"})],
)
def test_networks_trained_on_real_digits_recognize_drawings(real_data, name, settings):
    assert share_recognized(new_run({"source": real_data / name, **settings}).finished(), 10) >= 0.9
