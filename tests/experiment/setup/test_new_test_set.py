import numpy as np
import pytest
from PIL import Image

import mlpsim
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.projects.project_file import open_project, save_project


def rows(count, seed, classes="abc"):
    random = np.random.default_rng(seed)
    labels = [classes[row % len(classes)] for row in range(count)]
    return [f"{ord(label) + random.normal(0, 0.1):.4f},{random.normal():.4f},{label}" for label in labels]


@pytest.fixture
def write(tmp_path):
    def written(name, lines):
        (tmp_path / name).write_text("\n".join(["x,y,kind", *lines]))
        return tmp_path / name

    return written


@pytest.fixture
def trained(write):
    source = write("source.csv", ["97.5,,a", *rows(59, 1)])  # the gap is filled from the training examples
    return new_run({"source": source, "epochs": 20}).finished()


def assert_kept(run, before):
    assert run.state is before.state and run.history is before.history
    for part in ("train", "validation"):
        assert np.array_equal(run.problem.parts[part].inputs, before.problem.parts[part].inputs)
        assert np.array_equal(run.problem.parts[part].targets, before.problem.parts[part].targets)


def test_a_test_file_takes_the_place_of_the_drawn_test_share(trained, write):
    run = changed_run(trained, {"test": write("new.csv", rows(30, 2))})
    assert_kept(run, trained)
    assert (run.score("test").examples, run.score("test").accuracy) == (30, 1)
    other = changed_run(run, {"test": write("other.csv", rows(9, 3))})
    assert_kept(other, trained)
    assert other.score("test").examples == 9
    drawn = changed_run(other, {"test": None})
    assert_kept(drawn, trained)
    assert drawn.score("test") == trained.score("test")


def test_one_test_file_replaces_another(write):
    files = {"source": write("source.csv", rows(30, 1)), "test": write("old.csv", rows(6, 2))}
    trained = new_run({**files, "epochs": 5}).finished()
    assert_kept(changed_run(trained, {"test": write("new.csv", rows(9, 3))}), trained)
    assert not changed_run(trained, {"test": None}).begun  # the split would test on what it has learned


def test_no_example_that_it_learned_from_counts_as_test(trained, write):
    run = changed_run(trained, {"test": write("mixed.csv", [*rows(59, 1), *rows(9, 2)])})
    learned = {row.tobytes() for part in ("train", "validation") for row in run.problem.parts[part].inputs}
    assert not learned & {row.tobytes() for row in run.problem.parts["test"].inputs}
    assert run.score("test").examples >= 9 + 11
    assert any("trained or validated on" in note for note in run.problem.notes)
    with pytest.raises(InputError, match="only examples that the network was trained"):
        changed_run(trained, {"test": trained.experiment.source})


def test_no_learned_example_counts_as_test_where_one_test_file_replaces_another(write):
    files = {"source": write("source.csv", rows(30, 1)), "test": write("old.csv", rows(6, 2))}
    trained = new_run({**files, "epochs": 5}).finished()
    run = changed_run(trained, {"test": write("mixed.csv", [*rows(12, 1), *rows(9, 3)])})
    assert_kept(run, trained)
    assert run.score("test").examples == 9
    assert any("12 examples that the network was trained" in note for note in run.problem.notes)
    for learned in (files["source"], write("copy.csv", rows(30, 1))):
        with pytest.raises(InputError, match="only examples that the network was trained"):
            changed_run(trained, {"test": learned})


def test_a_test_file_of_every_case_keeps_the_training_cases_as_the_monk_problems_do(write):
    cases = [f"{x},{y},{'ab'[x == y]}" for x in range(4) for y in range(4)]
    source, every_case = write("source.csv", cases[:11]), write("all.csv", cases)
    first = new_run({"source": source, "test": every_case, "epochs": 5}).finished()
    assert first.score("test").examples == 16
    assert changed_run(first, {"test": write("again.csv", cases)}).score("test").examples == 16
    with pytest.raises(InputError, match="only examples that the network was trained"):
        changed_run(first, {"test": source})


def test_a_class_that_the_network_lacks_is_left_out_and_named(trained, write):
    run = changed_run(trained, {"test": write("more.csv", [*rows(9, 2), "1,1,aa"])})
    assert_kept(run, trained)
    assert (run.score("test").examples, run.score("test").accuracy) == (9, 1)
    assert any("1 example of aa" in note.replace("'", "") for note in run.problem.notes)


def test_it_trains_on_rewinds_and_is_saved_as_if_nothing_had_changed(trained, write, tmp_path):
    save_project(Project(changed_run(trained, {"test": write("new.csv", rows(9, 2))})), tmp_path / "a.mlpsim")
    run = open_project(tmp_path / "a.mlpsim").run
    longer, expected = (changed_run(each, {"epochs": 30}).finished() for each in (run, trained))
    assert np.array_equal(longer.state.network.weights[0], expected.state.network.weights[0])
    assert rewound(longer, 7, longer).score("test").examples == 9


def test_python_keeps_the_network_of_a_project(trained, write, tmp_path):
    save_project(Project(trained), tmp_path / "a.mlpsim")
    with pytest.warns(UserWarning, match="Missing values"):
        result = mlpsim.train(tmp_path / "a.mlpsim", test=write("new.csv", rows(9, 2)))
    assert (result.score("validation")["examples"], result.score("test")["examples"]) == (12, 9)
    assert result.score("validation")["error"] == trained.score("validation").error


def test_a_folder_of_test_pictures_keeps_the_network(tmp_path):
    random = np.random.default_rng(0)
    for folder, count in (("source", 10), ("later", 2)):
        for name, gray in (("dark", 0), ("light", 150)):
            (tmp_path / folder / name).mkdir(parents=True)
            for number in range(count):
                pixels = random.integers(gray, gray + 100, (8, 8), np.uint8)
                Image.fromarray(pixels).save(tmp_path / folder / name / f"{number}.png")
    trained = new_run({"source": tmp_path / "source", "epochs": 5}).finished()
    run = changed_run(trained, {"test": tmp_path / "later"})
    assert_kept(run, trained)
    assert (run.score("test").examples, run.score("test").accuracy) == (4, 1)
