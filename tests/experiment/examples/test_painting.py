import numpy as np

from mlpsim.experiment.examples.painting import brushes, erased, painted
from mlpsim.experiment.setup.new_run import changed_run, new_run


def test_erasing_spares_the_test_set_and_one_of_each_class():
    run = new_run({"source": "blobs"})
    left = erased(run, range(300))
    assert left.problem.class_counts("train").tolist() == [1, 1, 1]
    assert [len(left.problem.parts[name]) for name in ("validation", "test")] == [1, 60]
    assert left.advanced(30).state.epoch == 10


def test_a_surface_is_painted_high_or_low_and_the_points_keep_their_own_names():
    run = new_run({"source": "bump"})
    truth = run.problem.train.truth
    run = painted(painted(run, "high", 0, 0), "low", 1, 1)
    assert run.problem.truth[400:].tolist() == [truth.max(), truth.min()]
    run = changed_run(painted(erased(run, [400]), "high", 2, 2), {"scale": "standardize"})
    assert run.problem.dataset.names[400:] == ["painted 2", "painted 3"]


def test_row_numbers_stay_left_out_after_erasing(tmp_path):
    rows = [f"{i + 1},{i % 5},{i % 7},{'ab'[i % 2]}" for i in range(30)]
    (tmp_path / "t.csv").write_text("\n".join(["case,x,y,kind", *rows]), encoding="utf-8")
    run = painted(new_run({"source": tmp_path / "t.csv"}), "0", 0.1, 0.2)
    run = changed_run(erased(run, run.problem.train.rows[3:5]), {"split": "80/10/10"})
    assert run.problem.dataset.columns == ["x", "y"]
    assert np.array_equal(run.problem.dataset.table.cells[1][-1:], [0.1])


def test_there_is_no_brush_for_more_than_two_inputs():
    assert not brushes(new_run({"source": "parity-4"}).problem)
