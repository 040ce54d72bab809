"""No example that an imported network has seen counts as held out."""

import json

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.importing.held_out import warning_if_none_is_recognized
from mlpsim.experiment.importing.model_import import imported_run
from mlpsim.experiment.notebook import RunRecord
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.studies.run_list import restored_run
from mlpsim.storage.exporters import export_model
from mlpsim.storage.model_file import open_model
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.data.support import write_faces
from tests.experiment.prediction.support import answer_files

HEADER = "a,b,c,d,patient,kind"


def noise_rows(count, seed):
    """The class is unrelated to the inputs, so only a network's own examples can be answered well."""
    random = np.random.default_rng(seed)
    return [
        ",".join([*(f"{x:.4f}" for x in random.normal(size=4)), f"p{seed}x{i // 4}", "uvw"[i % 3]])
        for i in range(count)
    ]


ROWS = noise_rows(120, 0)


def run_on(path, rows, **settings):
    path.write_text("\n".join([HEADER, *rows]), encoding="utf-8")
    return new_run({"source": path, "target": "kind", "ignore": "patient", "epochs": 3, **settings})


def exported(run, path):
    export_model(run.model(), path)
    return open_model(path)


def examples(run, split):
    return {tuple(row) for row in run.problem.dataset.inputs[run.problem.parts[split].rows].tolist()}


def assert_fair(run, *earlier_runs):
    for earlier in earlier_runs:
        assert not examples(earlier, "train") & (examples(run, "validation") | examples(run, "test"))
        assert not examples(earlier, "validation") & examples(run, "test")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return run_on(tmp_path_factory.mktemp("first") / "secret.csv", ROWS).finished()


@pytest.mark.parametrize("suffix", [".json", ".npz"])
@pytest.mark.parametrize("rows", [ROWS, ROWS[::-1]], ids=["same order", "reversed"])
def test_another_draw_of_the_split_gives_the_original_scores(first, rows, suffix, tmp_path):
    run = imported_run(
        exported(first, tmp_path / f"m{suffix}"), run_on(tmp_path / "b.csv", rows, data_seed=5)
    )
    for split in ("train", "validation", "test"):
        assert examples(run, split) == examples(first, split)
        assert run.score(split) == pytest.approx(first.score(split))


def test_added_examples_fill_the_held_out_splits(first, tmp_path):
    plain = run_on(tmp_path / "more.csv", noise_rows(120, 1) + ROWS)
    run = imported_run(exported(first, tmp_path / "m.json"), plain)
    assert_fair(run, first)
    assert [len(part) for part in run.problem.parts.values()] == [144, 48, 48]


def test_a_corrected_label_does_not_make_an_example_new(first, tmp_path):
    relabeled = [row[:-1] + "uvw"[i // 40] for i, row in enumerate(ROWS)]
    assert_fair(imported_run(first.model(), run_on(tmp_path / "b.csv", relabeled, data_seed=1)), first)


def test_a_group_with_a_seen_example_is_not_held_out(first, tmp_path):
    rows = ROWS + noise_rows(80, 1)
    run = imported_run(first.model(), run_on(tmp_path / "b.csv", rows, group_by="patient"))
    assert_fair(run, first)
    assert len(run.problem.parts["test"]) >= 40
    assert (np.ptp(run.problem.split.reshape(-1, 4), axis=1) == 0).all()


def test_seen_examples_in_a_given_test_file_are_set_aside(first, tmp_path):
    (tmp_path / "test.csv").write_text("\n".join([HEADER, *ROWS]), encoding="utf-8")
    run = imported_run(
        first.model(), run_on(tmp_path / "b.csv", noise_rows(30, 1), test=tmp_path / "test.csv")
    )
    assert examples(run, "test") == examples(first, "test")
    assert not examples(run, "train") & examples(first, "train")


def test_what_was_seen_lasts_through_training_restarting_saving_and_exporting(first, tmp_path):
    more = noise_rows(60, 1)
    second = imported_run(exported(first, tmp_path / "a.json"), run_on(tmp_path / "b.csv", more))
    save_project(Project(second.finished().restarted().finished()), tmp_path / "b.mlpsim")
    second = open_project(tmp_path / "b.mlpsim").run
    everything = run_on(tmp_path / "c.csv", ROWS + more, data_seed=2)
    third = imported_run(exported(second, tmp_path / "b.npz"), everything)
    assert_fair(third, first, second)
    assert examples(third, "test") == examples(first, "test") | examples(second, "test")


def test_new_weights_have_seen_nothing(first, tmp_path):
    run = imported_run(first.model(), run_on(tmp_path / "b.csv", ROWS))
    assert len(run.model().provenance.seen.trained) == 72
    assert len(changed_run(run, {"seed": 9}).model().provenance.seen.trained) == 0


def test_an_earlier_run_is_not_restored_onto_another_split(first, tmp_path):
    plain = run_on(tmp_path / "b.csv", ROWS, data_seed=5)
    imported = imported_run(first.model(), plain).finished()
    record = RunRecord.of(imported, 1)
    assert restored_run(record, imported).inherited is imported.inherited
    assert not restored_run(record, plain).begun


def test_equal_examples_with_few_discrete_inputs_are_counted(tmp_path):
    rows = [f"{i % 2},{i // 2 % 2},{i // 4 % 2},{i // 8 % 2},p,{'uv'[i % 7 < 3]}" for i in range(200)]
    trained = run_on(tmp_path / "a.csv", rows).finished()
    run = imported_run(trained.model(), run_on(tmp_path / "b.csv", rows[::-1], data_seed=3))
    assert run.score("test") == pytest.approx(trained.score("test"))


def test_pictures_are_known_again(tmp_path):
    faces = write_faces(tmp_path / "faces")
    trained = new_run({"source": faces, "epochs": 2}).finished()
    run = imported_run(exported(trained, tmp_path / "m.npz"), new_run({"source": faces, "data_seed": 4}))
    assert examples(run, "test") == examples(trained, "test")


def test_a_model_holds_no_example_name_or_path(first, tmp_path):
    export_model(first.model(), tmp_path / "m.json")
    text = (tmp_path / "m.json").read_text(encoding="utf-8")
    assert len(json.loads(text)["provenance"]["trained"]) == 72 * 16
    assert not any(secret in text for secret in ("secret", tmp_path.parent.name, "p0x1"))


def test_nothing_is_held_out_at_random_from_a_model_of_version_2(first, tmp_path):
    export_model(first.model(), path := tmp_path / "m.json")
    document = json.loads(path.read_bytes())
    del document["provenance"]
    path.write_text(json.dumps(document | {"mlpsim_version": 2}), encoding="utf-8")
    old, plain = open_model(path), run_on(tmp_path / "b.csv", ROWS)
    run = imported_run(old, plain)
    assert (run.score("validation"), run.score("test"), run.experiment.text("split")) == (
        None,
        None,
        "100/0/0",
    )
    vouched = imported_run(old, plain, data_is_new=True)
    assert examples(vouched, "test") == examples(plain, "test")
    assert imported_run(exported(vouched.finished(), path), plain).score("test") is None


def test_a_table_without_percent_signs_holds_the_same_examples(tmp_path):
    def written(sign, least=2, **settings):
        rows = [f"{10 + i}.5{sign},{least + i * 7 % 50}.5{sign}" for i in range(50)]
        (tmp_path / "a.csv").write_text("\n".join(["fat,water", *rows]), encoding="utf-8")
        return new_run({"source": tmp_path / "a.csv", "target": "water", "epochs": 2, **settings})

    trained = written("%").finished()
    run = imported_run(trained.model(), written("", data_seed=3))
    assert tuple(run.score("test")) == pytest.approx(tuple(trained.score("test")))
    with pytest.raises(InputError, match=r"could mean 0\.5% or 50%"):
        imported_run(written("%", least=0).model(), written("", least=0))


def run_on_numbers(path, numbers, form, **settings):
    rows = [",".join([*(format(x, form) for x in row), "uvw"[i % 3]]) for i, row in enumerate(numbers)]
    header = ",".join([*"abcdefghijklmnopqrst"[: numbers.shape[1]], "kind"])
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return new_run({"source": path, "epochs": 1, **settings})


@pytest.mark.parametrize(
    ("columns", "form"),
    [(2, ".6f"), (2, ".4f"), (5, ".3f"), (12, ".6f"), (12, ".10g"), (12, ".4g"), (12, ".2f"), (20, ".3f")],
)
def test_a_table_saved_with_fewer_digits_holds_the_same_examples(columns, form, tmp_path):
    numbers = np.random.default_rng(0).normal(size=(200, columns))
    trained = run_on_numbers(tmp_path / "a.csv", numbers, ".17g").finished()
    model = exported(trained, tmp_path / "m.npz")
    run = imported_run(model, run_on_numbers(tmp_path / "b.csv", numbers, form, data_seed=5))
    assert (run.problem.split[trained.problem.train.rows] == 0).all()
    assert set(run.problem.parts["test"].rows) <= set(trained.problem.parts["test"].rows)
    assert len(run.problem.parts["test"]) >= 38
    assert sum(answer_files(model, tmp_path / "b.csv").trained_on) in (120, 121, 122)
    assert not warning_if_none_is_recognized(run.problem, model.provenance.seen)

    others = imported_run(model, run_on_numbers(tmp_path / "c.csv", numbers * 2.54, form))
    assert "recognizes none" in warning_if_none_is_recognized(others.problem, model.provenance.seen)
