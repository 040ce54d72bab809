import numpy as np
import pytest

import mlpsim
from mlpsim.errors import InputError
from tests.data.tables.support import noise, problem_of, said, write

X, KINDS = noise(), ["a", "b", "c"] * 10
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.csv"


def test_text_becomes_an_input_a_category_whatever_its_case(path):
    problem = problem_of(
        write(path, color=["red", "Red ", "blue"] * 10, y=["Yes", "no", " yes", "Yes", "no"] * 6)
    )
    assert [name.lower() for name in problem.dataset.input_names] == ["color = blue", "color = red"]
    assert problem.dataset.inputs[:3].tolist() == [[0, 1], [0, 1], [1, 0]]
    assert problem.coding.classes == ("no", "Yes")


def test_a_slip_in_a_label_is_mended_with_a_note(path):
    problem = problem_of(write(path, x=X, y=["a.", *KINDS[1:]]))
    assert problem.coding.classes == ("a", "b", "c") and "'a.' counts as 'a'" in said(problem)
    assert len(problem_of(path, spelling="exact").coding.classes) == 4


def test_sequences_give_an_input_a_position_and_letter(path):
    genes = ["".join(row) for row in np.random.default_rng(0).choice(list("ACGT"), (30, 8))]
    problem = problem_of(write(path, gene=["N" + genes[0][1:].lower(), *genes[1:]], y=KINDS))
    inputs = problem.dataset.inputs
    assert inputs.shape == (30, 32) and problem.dataset.input_names[5] == "gene: position 2 = C"
    assert inputs[0, :4].min() > 0 and inputs[0, 4:].sum() == 7
    assert "other than A, C, G, T" in said(problem)


def test_gaps_are_filled_from_training_alone_and_rows_without_a_target_are_skipped(path):
    problem = problem_of(write(path, x=["?", *X[1:]], z=X, y=[*KINDS[:-1], ""]))
    known = [X[row] for row in problem.train.rows if row]
    assert problem.dataset.inputs[0, 0] == pytest.approx(np.mean(known))
    assert "1 in x" in said(problem) and "row 31: it has no y" in said(problem)


def test_a_stray_word_never_retypes_a_column(path):
    problem = problem_of(write(path, x=[*X[:4], "oops", *X[5:]], y=[*X[:7], "lost", *X[8:]]))
    assert (problem.dataset.input_names, problem.coding.task) == (["x"], "regression")
    assert "'oops' in row 6" in said(problem) and "row 9: its y is 'lost'" in said(problem)
    assert "'more' in row 4" in said(problem_of(write(path, doors=[2, 4, "more"] * 10, y=KINDS)))


@pytest.mark.parametrize(
    ("name", "cells", "why"),
    [
        ("n", range(1, 31), "numbers the rows"),
        ("n", [*range(9), *range(10, 31)], "numbers the rows"),
        ("", [7 * n % 31 for n in range(30)], "numbers the rows"),
        ("PatientID", [5, 3, 9] * 10, "an id"),
        ("account", [40_000_000 + 7919 * n for n in range(30)], "like ids"),
        ("when", [f"{n % 5 + 1}/1/2024" for n in range(30)], "dates"),
        ("Date", [45300, 45301, 45307] * 10, "dates"),
        ("remark", [f"seen {n} times" for n in range(30)], "free text"),
    ],
)
def test_what_is_no_input_is_left_out_unless_asked_for(path, name, cells, why):
    problem = problem_of(write(path, **{name: cells}, x=X, y=KINDS))
    assert problem.dataset.input_names == ["x"] and why in said(problem)
    assert len(problem_of(path, use=1).dataset.input_names) > 1


def test_a_short_table_of_whole_numbers_is_a_regression(path):
    problem = problem_of(write(path, x=range(1, 11), y=range(12, 32, 2)))
    assert (problem.dataset.input_names, problem.coding.task) == (["x"], "regression")
    assert problem_of(path, categorical="y", split="100/0/0").coding.task == "classification"


def test_a_test_file_is_matched_by_name(path, tmp_path):
    write(path, id=range(30), x=X, code=["01", "02", "x"] * 10, y=KINDS)
    test = write(tmp_path / "test.csv", Y=["B", "a"], extra=[1, 2], CODE=["02", "07"], x=[5, 6])
    problem = problem_of(path, test=test)
    assert problem.dataset.inputs[30].tolist() == [5, 0, 1, 0]
    assert problem.parts["test"].truth.tolist() == [1, 0]
    assert "code of test.csv: '7' in row 3" in said(problem)
    with pytest.raises(InputError, match="no column called code"):
        problem_of(path, test=write(test, x=[1], y=["a"]))
    with pytest.raises(InputError, match="has no y"):
        problem_of(path, test=write(test, x=[1], code=["x"]))


def test_the_same_example_in_two_splits_is_warned_of(path, tmp_path):
    test = write(tmp_path / "test.csv", x=[9, X[2]], y=["a", "c"])
    with pytest.warns(UserWarning, match=r"two splits .* row 4 and row 3 of test\.csv"):
        mlpsim.train(write(path, x=X, y=KINDS), test=test, epochs=1)
    assert not said(problem_of(path))


def test_several_targets(path):
    write(path, x=X, double=[2 * x + 100 for x in X], minus=[-x for x in X], k=KINDS, side=["l", "r"] * 15)
    result = mlpsim.train(path, target=["minus", "double"], ignore="k,side")
    assert result.predict([[0.5]]).output_names == ["minus", "double"]
    assert result.predict([[0.5]]).answers[0] == pytest.approx([-0.5, 101], abs=0.2)
    assert problem_of(path, target="4-5").coding.classes[:2] == ("a / l", "a / r")
    with pytest.raises(InputError, match="double is a number and k is a class"):
        problem_of(path, target="double,k")


def test_one_class_against_the_rest(path):
    assert mlpsim.inspect(write(path, x=X, y=KINDS), versus="B")["classes"] == {"not b": 20, "b": 10}
    assert mlpsim.inspect(write(path, x=X, y=range(5, 35)), target=2, versus=7)["classes"] == {
        "not 7": 29,
        "7": 1,
    }


def test_groups_stay_in_one_split(path):
    problem = problem_of(write(path, id=np.repeat(range(10), 3), x=X, y=KINDS), group_by="id")
    assert (problem.split.reshape(10, 3) == problem.split[::3, None]).all()


def test_a_shape_makes_pixels(path):
    problem = problem_of(write(path, **{name: [0, 8, 16] * 10 for name in "abcdef"}, y=KINDS), shape="3x2")
    assert problem.dataset.image_size == (3, 2)
    assert problem.dataset.inputs[:3, 0].tolist() == [0, 0.5, 1]
    with pytest.raises(InputError, match="takes 4 inputs"):
        problem_of(path, shape="2x2")


def test_a_project_keeps_its_table_and_needs_no_file(path, tmp_path):
    write(path, id=range(30), x=["?", "oops", *X[2:]], color=["red", "blue"] * 15, y=[*KINDS[:-1], ""])
    test = write(tmp_path / "test.csv", x=[1, 2], color=["red", "pink"], y=["a", "b"])
    result, before = mlpsim.train(path, test=test, epochs=3), mlpsim.inspect(path, test=test)
    whole = mlpsim.train(path, test=test, epochs=6)
    result.save(project := tmp_path / "t.mlpsim")
    path.unlink()
    test.unlink()
    assert mlpsim.inspect(project) == before
    assert mlpsim.load(project).score("test") == result.score("test")
    assert all(map(np.array_equal, mlpsim.train(project, epochs=6).weights, whole.weights))
    assert mlpsim.inspect(project, target="color", ignore="y")["inputs"] == 1
