"""A project that was saved under other rules for guessing keeps its columns, task and classes."""

import pytest

import mlpsim
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.storage.projects.project_file import open_project, read_document, write_document
from tests.data.tables.support import noise, write

X, KINDS = noise(60), ["a", "b", "c"] * 20
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("given", "earlier_guesses"),
    [
        ({"x": X, "y": KINDS}, {}),
        ({"x": X, "y": ["a", "A", "b", "B"] * 15}, {"spelling": "any-case"}),
        ({"x": X, "y": ["a.", *KINDS[1:]]}, {"spelling": "any-case"}),
        ({"price": [10**7 + 7919 * n for n in range(60)], "x": X, "y": KINDS}, {"ignore": "price"}),
        ({"x": X, "label": [*range(30)] * 2}, {"task": "regression"}),
        ({"x": X, "price": [*range(100, 200, 10)] * 6}, {"task": "classification"}),
        ({"x": X, "rain": [12.5, *[0, 1] * 29, 1]}, {"task": "regression"}),
        ({"label": KINDS, "x": X, "hit": ["no", "yes"] * 30}, {"target": "hit"}),
        ({"lap": [f"1:{n:02}" for n in range(60)], "x": X, "y": KINDS}, {"ignore": "lap"}),
        ({"x": X, "kids": ["more"] * 3 + [0, 1, 2] * 19}, {"numeric": "x,kids"}),
    ],
)
def test_preparing_it_again_gives_what_it_had(tmp_path, given, earlier_guesses):
    result = mlpsim.train(write(tmp_path / "t.csv", **given), epochs=1, **earlier_guesses)
    result.save(path := tmp_path / "t.mlpsim")
    document = read_document(path)
    for settings in (document["settings"], *(anchor["settings"] for anchor in document["anchors"])):
        settings.update(dict.fromkeys(earlier_guesses))
        del settings["spelling"], settings["missing"]
    write_document({**document, "version": 1}, path)

    run = open_project(path).run
    assert {key: getattr(run.experiment, key) for key in earlier_guesses} == earlier_guesses
    again = changed_run(run, {"data_seed": 1}).problem
    assert again.coding.classes == run.problem.coding.classes
    assert again.dataset.input_names == run.problem.dataset.input_names
