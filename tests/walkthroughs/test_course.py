"""Every walkthrough that comes with mlpsim, and the one in the manual."""

import pytest

from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.experiment.setup.presets import ANY_FACES, best_faces
from mlpsim.walkthroughs.checking import check
from mlpsim.walkthroughs.course import TOUR, course
from mlpsim.walkthroughs.reading import read_walkthrough
from tests.walkthroughs.support import manual_example, read

each_walkthrough = pytest.mark.parametrize("name", course())


def ours(name):
    return read_walkthrough(course()[name].path)


def sources(walkthrough):
    return {str(step.block.setup["source"]) for step in walkthrough.steps if step.block.setup}


def test_the_course_begins_with_the_tour():
    assert next(iter(course())) == TOUR


@each_walkthrough
def test_passes_the_checker(name):
    assert check(ours(name)) == []


@each_walkthrough
def test_meets_the_standard(name):
    walkthrough = ours(name)
    tasks = [step.block.task for step in walkthrough.steps if step.block.task]
    assert (walkthrough.name, walkthrough.title) == (name, course()[name].title)
    assert "?" in walkthrough.about
    assert walkthrough.minutes <= 15
    assert any(step.block.predict for step in walkthrough.steps)
    assert len(tasks) >= 2
    assert any(mistake.example for task in tasks for mistake in task.mistakes)
    assert not sources(walkthrough) & DOWNLOADS.keys(), "It must work offline."


@each_walkthrough
def test_those_on_faces_pass_on_the_real_ones(name, real_data):
    walkthrough = ours(name)
    if ANY_FACES in sources(walkthrough):
        DOWNLOADS[CMU_FACES].take_from(real_data / "cmu-faces" / "faces_4.tar.gz")
        assert best_faces() == CMU_FACES
        assert check(walkthrough) == []


def test_the_example_in_the_manual_passes(tmp_path):
    assert check(read(tmp_path, manual_example()), seeds=10) == []
