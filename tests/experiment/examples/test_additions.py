import numpy as np
import pytest
from PIL import Image

from mlpsim.errors import InputError
from mlpsim.experiment.examples import additions
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.projects.project_file import open_project, save_project


def cascade(source, **settings):
    return new_run({"source": source, "method": "cascade", **settings}).finished()


def written(path, *lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def joined(run, addition, tmp_path):
    """It must survive saving, training on, and preparing the data afresh."""
    save_project(Project(run.with_examples(addition.problem)), tmp_path / "run.mlpsim")
    grown = open_project(tmp_path / "run.mlpsim").run.finished()
    assert len(changed_run(grown, {"scale": "center"}).problem.dataset) == len(addition.problem.dataset)
    np.testing.assert_array_equal(grown.problem.validation.inputs, run.problem.validation.inputs)
    return grown


@pytest.fixture
def fruit(tmp_path):
    rows = [
        f"{1.37 * i % 11:.2f},{'red' if i % 3 else 'green'},{'pear' if i % 2 else 'plum'}" for i in range(30)
    ]
    return cascade(written(tmp_path / "fruit.csv", "size,color,kind", *rows), max_units=1)


@pytest.mark.parametrize(("source", "count"), [("two-spirals", 192), ("moons", 180), ("sine", 60)])
def test_generated_examples_join_the_training_set(source, count, tmp_path):
    run = cascade(source, max_units=2)
    grown = joined(run, additions.generated(run), tmp_path)
    assert len(grown.problem.train) == len(run.problem.train) + count
    assert len(additions.generated(grown).problem.train) > len(grown.problem.train)


def test_a_table_is_matched_by_its_columns_names(fruit, tmp_path):
    more = written(tmp_path / "more.csv", "kind;size;color", "Plum;3.3;red", "pear;;green", ";4.4;red")
    addition = additions.from_file(fruit, more)
    assert addition.news == "Added 2 training examples. Left out 1 without kind."
    problem = joined(fruit, addition, tmp_path).problem
    assert [problem.coding.describe(each) for each in problem.train.truth[-2:]] == ["plum", "pear"]
    assert problem.dataset.inputs[-2:, 0].tolist() == pytest.approx([3.3, problem.scaling.fill[0]])


def test_held_out_examples_stay_out_of_training(fruit, tmp_path):
    assert "Left out 12 already held out" in additions.from_file(fruit, tmp_path / "fruit.csv").news


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["size,color,kind", "1.5,red,fig", "2.5,red,plum"], "no output for: fig"),
        (["size,color", "1.5,red", "2.5,red"], "has a value for kind"),
        (["weight,color,kind", "1.5,red,plum", "2.5,red,plum"], "no column called size"),
    ],
)
def test_a_table_that_does_not_fit_says_why(fruit, tmp_path, lines, reason):
    with pytest.raises(InputError, match=reason):
        additions.from_file(fruit, written(tmp_path / "more.csv", *lines))


def test_a_table_can_join_built_in_data(tmp_path):
    run = cascade("sine", max_units=1)
    addition = additions.from_file(run, written(tmp_path / "more.csv", "x,y", "4.5,0.25", "5.5,0.5"))
    assert joined(run, addition, tmp_path).problem.train.truth[-2:].tolist() == [0.25, 0.5]


def test_images_join_images(fruit, tmp_path):
    random = np.random.default_rng(0)
    for folder, count in (("first", 10), ("more", 2)):
        for kind in ("cat", "dog"):
            (tmp_path / folder / kind).mkdir(parents=True)
            for i in range(count):
                image = Image.fromarray(random.integers(0, 255, (8, 8), np.uint8))
                image.save(tmp_path / folder / kind / f"{i}.png")
    run = cascade(tmp_path / "first", size="6x6", max_units=1)
    grown = joined(run, additions.from_file(run, tmp_path / "more"), tmp_path)
    assert grown.problem.train.truth[-4:].tolist() == [0, 0, 1, 1]
    with pytest.raises(InputError, match="Choose images"):
        additions.from_file(run, tmp_path / "fruit.csv")
    with pytest.raises(InputError, match="Choose a table"):
        additions.from_file(fruit, tmp_path / "more")
