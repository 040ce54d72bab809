"""Every walkthrough that comes with mlpsim, and the one in the manual."""

import pkgutil
import re
from collections import Counter
from functools import cache
from itertools import groupby

import pytest

from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.experiment.setup.presets import ANY_FACES, best_faces
from mlpsim.gui.guide.step_views import views_on_tab
from mlpsim.walkthroughs import commands
from mlpsim.walkthroughs.checking import CheckOptions, check
from mlpsim.walkthroughs.course import TOUR, course, listing_of
from mlpsim.walkthroughs.reading import read_walkthrough
from mlpsim.walkthroughs.vocabulary import SUBJECTS
from tests.walkthroughs.support import manual_example, read

QUICK = ("threshold-neurons", "first-learning-rules", "xor", "backprop-by-hand", "encoder")


@cache
def ours(name):
    return read_walkthrough(course()[name].path)


def sources(walkthrough):
    return {str(step.block.setup["source"]) for step in walkthrough.steps if step.block.setup}


def mentions_faces(path):
    """Return whether a lesson may use the faces. Reading each one in full would slow the collection."""
    return re.search(r"(source|preset|setup): *[\w-]*face", path.read_text(encoding="utf-8")) is not None


def test_the_course_begins_with_the_tour():
    assert next(iter(course())) == TOUR


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in course()]
)
def test_passes_the_checker(name):
    assert check(ours(name), options=CheckOptions(views_on_tab=views_on_tab)) == []


@pytest.mark.parametrize("name", course())
def test_meets_the_standard(name):
    walkthrough = ours(name)
    tasks = [step.block.task for step in walkthrough.steps if step.block.task]
    assert (walkthrough.name, walkthrough.title) == (name, course()[name].title)
    assert "?" in walkthrough.about
    assert walkthrough.minutes <= 20
    assert listing_of(walkthrough.path).group
    assert 0 < len(listing_of(walkthrough.path).summary) <= 70, "It must fit in the menu."
    assert any(step.block.predict for step in walkthrough.steps)
    assert len(tasks) >= 2
    assert any(mistake.example for task in tasks for mistake in task.mistakes)
    assert mentions_faces(walkthrough.path) or ANY_FACES not in sources(walkthrough)
    assert not sources(walkthrough) & DOWNLOADS.keys(), "It must work offline."


def test_the_lessons_of_a_group_follow_one_another():
    groups = [group for group, _ in groupby(listing_of(entry.path).group for entry in course().values())]
    assert len(groups) == len(set(groups))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, entry in course().items() if mentions_faces(entry.path)])
def test_those_on_faces_pass_on_the_real_ones(name, real_data):
    DOWNLOADS[CMU_FACES].take_from(real_data / "cmu-faces" / "faces_4.tar.gz")
    assert best_faces() == CMU_FACES
    assert check(ours(name), options=CheckOptions(combinations=0)) == []


@pytest.mark.parametrize("table", ["MEASURES", "ACTIONS", "BUTTONS"])
def test_every_module_of_commands_is_in_the_table_and_no_word_is_defined_twice(table):
    modules = {f"{commands.__name__}.{found.name}" for found in pkgutil.iter_modules(commands.__path__)}
    assert modules - {subject.__name__ for subject in SUBJECTS} == {f"{commands.__name__}.definitions"}
    words = Counter(word for subject in SUBJECTS for word in getattr(subject, table))
    assert [word for word, count in words.items() if count > 1] == []


@pytest.mark.slow
def test_the_example_in_the_manual_passes(tmp_path):
    assert check(read(tmp_path, manual_example()), seeds=10) == []
