"""The rules in docs/reference/tables.md, each on tables that a careless reader gets wrong without a word."""

import datetime
import runpy

import numpy as np
import pytest
from click.testing import CliRunner

import mlpsim
from mlpsim.cli import main
from mlpsim.data.tables.typed import Sheet
from mlpsim.errors import InputError
from tests.data.tables.support import columns, noise, problem_of, read, said, workbook, write

X, Z, KINDS = noise(60), noise(60, 1), ["a", "b", "c"] * 20
PRICES = np.random.default_rng(0).integers(10**7, 10**8, 60).tolist()
PIXELS = {f"pixel{number}": noise(60, number) for number in range(9)}
ONE_HOT = {name: [int(kind == name) for kind in KINDS] for name in "abc"}
ARFF = "@relation r\n@attribute x {x}\n@attribute c {{a,A,'b c'}} {remark}\n@data\n"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.csv"


@pytest.mark.parametrize(
    ("given", "target", "inputs", "classes"),
    [
        ({"x": X, "z": Z, "ClassId": [0, 1, 2] * 20}, "ClassId", 2, 3),
        ({"x": X, "z": Z, "class_id": [*range(30)] * 2}, "class_id", 2, 30),
        ({"x": X, "z": Z, "label": [*range(30)] * 2}, "label", 2, 30),
        ({"label": KINDS, "x": X, "z": Z}, "label", 2, 3),
        ({"digit": [0, 1, 2] * 20, **PIXELS}, "digit", 9, 3),
        ({"y": KINDS, "x1": X, "x2": Z}, "y", 2, 3),
        ({"x": X, "y": Z, "z": noise(60, 2)}, "z", 2, 0),
        ({"x": X, "kind": KINDS, "remark": ["checked"] * 60}, "kind", 1, 3),
        ({"x": X, "kind": KINDS, "version": [2] * 60}, "kind", 1, 3),
        ({"x": X, "kind": KINDS, "id": range(60)}, "kind", 1, 3),
        ({"x": X, "z": Z, **ONE_HOT}, "a, b, c", 2, 3),
        ({"x": X, "z": Z, "price": PRICES}, "price", 2, 0),
        ({"income": PRICES, "kind": KINDS}, "kind", 1, 3),
        ({"x": X, "mass": [f"{5 + x:.2f}E+21" for x in Z]}, "mass", 1, 0),
        ({"x": X, "rank": range(1, 61)}, "rank", 1, 0),
    ],
)
def test_the_target_and_its_task_are_found_and_stay_once_it_is_named(path, given, target, inputs, classes):
    for problem in (problem_of(write(path, **given)), problem_of(path, target=target)):
        found = problem.coding.target, problem.dataset.inputs.shape[1], len(problem.coding.classes)
        assert found == (target, inputs, classes)
        assert problem.reading["target"] == target and problem.reading["separator"] == "comma"


@pytest.mark.parametrize(
    ("given", "both"),
    [
        ({"class": KINDS, "x": X, "survived": ["no", "yes"] * 30}, "class or survived"),
        ({"x": X, "kind": KINDS, "site_id": [1, 2] * 30}, "kind or site_id"),
        ({"x": X, "price": Z, "store_id": [1, 2] * 30}, "price or store_id"),
        ({"x": X, "z": Z, "place": range(1, 61)}, "z or place"),
    ],
)
def test_two_likely_targets_are_both_named(path, given, both):
    with pytest.raises(InputError, match=f"could be {both}. Set target"):
        problem_of(write(path, **given))


def test_a_wide_table_without_names_may_have_its_label_first(path):
    pixels = np.random.default_rng(0).integers(0, 256, (60, 16))
    np.savetxt(path, np.column_stack([[0, 1, 2] * 20, pixels]), "%d", ",")
    with pytest.raises(InputError, match="could be column 1 or column 17"):
        problem_of(path)
    np.savetxt(path, np.column_stack([PRICES, pixels, [0, 1, 2] * 20]), "%d", ",")
    assert problem_of(path).dataset.inputs.shape == (60, 17)


@pytest.mark.parametrize(("cell", "cause"), [("", "has a value for class"), ("yes", "the same class")])
def test_a_named_target_that_cannot_be_learned_is_not_replaced(path, cell, cause):
    with pytest.raises(InputError, match=cause):
        problem_of(write(path, x=X, z=Z, **{"class": [cell] * 60}))


@pytest.mark.parametrize("stray", [0.5, "unsure"])
def test_a_test_file_has_no_say_in_the_task(path, tmp_path, stray):
    test = write(tmp_path / "test.csv", x=X[:4], y=[0, 1, stray, 1])
    problem = problem_of(write(path, x=Z, y=[0, 1] * 30), test=test)
    assert problem.coding.classes == ("0", "1") and f"row 4 of test.csv: its y is '{stray}'" in said(problem)


def test_a_test_file_takes_the_training_files_spelling(path, tmp_path):
    test = write(tmp_path / "test.csv", x=X[:4], y=["yes.", "NO."] * 2)
    problem = problem_of(write(path, x=Z, y=["no", "yes"] * 30), test=test)
    assert problem.coding.classes == ("no", "yes") and problem.parts["test"].truth.tolist() == [1, 0, 1, 0]
    with pytest.raises(InputError, match="they have 'n', 'y', and training has 'no', 'yes'"):
        problem_of(path, test=write(test, x=X[:4], y=["y", "n"] * 2))


@pytest.mark.parametrize(
    ("values", "count"),
    [
        ("a A b B", 4),
        ("AA Aa aa", 3),
        ("AaBb AABB aabb", 3),
        ("M m F f", 2),
        ("Yes yes No NO", 2),
        ("EU NA AS", 3),
        ("EMEA NA APAC", 3),
        ("eu na as", 3),
        ("male NA female", 2),
        ("YES NA NO", 2),
        ("M NA F", 2),
    ],
)
def test_real_values_are_neither_merged_nor_deleted(path, values, count):
    cells = values.split() * (60 // len(values.split()))
    assert len(problem_of(write(path, x=X, y=cells)).coding.classes) == count
    assert problem_of(write(path, v=cells, y=X)).dataset.inputs.shape[1] == count


def test_a_model_reads_a_lone_value_as_training_did(path, tmp_path):
    result = mlpsim.train(write(path, region=["EU", "NA", "AS"] * 20, code=["a", "A"] * 30, y=X), epochs=1)
    new = write(tmp_path / "new.csv", region=["NA"], code=["a"])
    assert result.predict(new).inputs.tolist() == [[0, 0, 1, 0, 1]]


def test_a_setting_names_the_marks_for_missing(path, tmp_path):
    write(path, age=[9999, *range(20, 79)], cost=[9999, *range(9950, 10009)], y=["null", "alt", "other"] * 20)
    assert "set missing=age:9999" in said(problem_of(path)) and "cost" not in said(problem_of(path))
    assert "set missing=y:?" in said(problem_of(path))
    problem = problem_of(path, missing="age:9999, y:?")
    assert problem.coding.classes == ("alt", "null", "other")
    assert 20 < problem.dataset.inputs[0, 0] < 79 and problem.dataset.inputs[0, 1] == 9999
    mlpsim.train(path, missing="age:9999", epochs=1).export(model := tmp_path / "m.json")
    assert np.isnan(mlpsim.load(model).predict(path).inputs[0, 0])


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("word", ["<0.01", "ND"])
@pytest.mark.parametrize("others", [{"kind": KINDS}, {"z": Z}, {"z": Z, "kind": KINDS}])
def test_leading_rows_with_a_word_among_numbers_are_examples(path, header, word, others):
    lines = write(path, level=[word] * 12 + X[12:], **others).read_text().splitlines()
    table = read("\n".join(lines if header else lines[1:]))
    assert (len(table), table.header) == (60, header)


def test_a_limit_is_read_as_its_number_but_a_range_is_a_category(path):
    problem = problem_of(write(path, level=["<0.01"] * 40 + X[40:], age=["<=30", ">30"] * 30, y=KINDS))
    assert problem.dataset.inputs[0].tolist() == pytest.approx([0.01, 1, 0])


def test_an_apostrophe_is_no_quote():
    assert columns(read("x,era,z,k\n1,'80s,a',p\n2,'90s,b',q\n"))["era"] == ["'80s", "'90s"]
    assert columns(read("x,city\n1,'Paris, TX'\n2,'Rome, NY'\n"))["city"] == ["Paris, TX", "Rome, NY"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1251", "кот пёс"), ("cp1252", "°C µg"), ("cp1250", "kočka kůň")],
)
def test_a_code_page_is_recognized(encoding, words):
    text = "x,kind\n" + "".join(f"{x},{word}\n" for x, word in zip(X, words.split() * 30, strict=True))
    assert columns(read(text.encode(encoding)))["kind"][:2] == words.split()


def test_units_are_converted_within_a_column_and_a_duration_is_seconds():
    assert columns(read("v,k\n5 kg,a\n2 kg,a\n700 g,b\n"))["v"] == pytest.approx([5, 2, 0.7])
    assert columns(read("v,k\n5%,a\n7,b\n"))["v"] == pytest.approx([0.05, 0.07])
    assert columns(read("v,k\n$5,a\n$6,a\n7 €,b\n"))["v"] == ["5", "6", "7 €"]
    rows = [["time", "k"], *([datetime.timedelta(hours=hours), "a"] for hours in (1.5, 30))]
    assert columns(read(workbook(data=rows)))["time"] == [5400, 108000]


@pytest.mark.parametrize(
    ("unit", "cell", "value"),
    [("%", "15", 0.15), ("%", "0.15", 0.15), ("%", "15%", 0.15), ("", "15%", 15), (" kg", "1500 g", 1.5)],
)
def test_another_file_is_read_in_the_training_files_unit(path, tmp_path, unit, cell, value):
    write(path, share=[f"{10 + x:.1f}{unit}" for x in X], y=KINDS)
    problem = problem_of(path, test=write(tmp_path / "test.csv", share=[cell], y=["a"]))
    assert problem.dataset.inputs[-1, 0] == pytest.approx(value)


def test_a_number_that_may_be_percent_or_a_fraction_is_refused(path, tmp_path):
    write(path, share=[f"{10 + x:.1f}%" for x in X], y=KINDS)
    with pytest.raises(InputError, match=r"could mean 0\.8% or 80%"):
        problem_of(path, test=write(tmp_path / "test.csv", share=[0.8], y=["a"]))


def test_a_decimal_comma_is_not_forced_on_a_column_of_decimal_points():
    assert columns(read("x,k\n1.5,a\n2.125,b\n", decimal="comma"))["x"] == [1.5, 2.125]
    assert "decimal" not in read("x\tk\n2.125\tb\n").form


@pytest.mark.slow
def test_large_offsets_keep_their_digits_in_training_and_in_exports(path, tmp_path):
    times = 1.7e9 + np.array(X)
    result = mlpsim.train(write(path, time=times, y=times + 5), epochs=300)
    assert result.score("test")["rmse"] < 0.1
    rows, wanted = times[:5, None], pytest.approx(times[:5] + 5, abs=0.2, rel=0)
    result.export(source := tmp_path / "net.py")
    assert runpy.run_path(source)["predict"](rows)[:, 0] == wanted
    for name in ("net.json", "net.npz"):
        result.export(tmp_path / name)
        assert mlpsim.load(tmp_path / name).predict(rows).answers == wanted
    runtime = pytest.importorskip("onnxruntime")
    result.export(graph := tmp_path / "net.onnx")
    assert runtime.InferenceSession(str(graph)).run(None, {"inputs": rows})[0][:, 0] == wanted


def test_whitening_keeps_a_column_of_small_numbers(path):
    problem = problem_of(write(path, income=[1e5 * x for x in X], ratio=Z, y=KINDS), scale="whiten")
    assert np.cov(problem.train.inputs.T, bias=True) == pytest.approx(np.eye(2), abs=1e-4)


def test_outputs_count_in_the_limit(path, monkeypatch):
    monkeypatch.setattr("mlpsim.data.problem.MOST_VALUES", 1000)
    assert problem_of(write(path, x=X, y=KINDS))
    with pytest.raises(InputError, match=r"60 examples.* 30 classes of y, the limit is 6\."):
        problem_of(write(path, x=X, y=[f"c{number}" for number in range(30)] * 2))


@pytest.mark.parametrize(
    ("kind", "remark", "rows"),
    [
        ("numeric", "% a comment", "1,a\n0,A % another\n?,'b c'"),
        ("REAL [0.0,1.0]", "", '1 a\n0\tA\n? "b c"'),
        ("integer[0,9]", "", "1,a,{2}\n0,A, {0.5}\n?,'b\\ c'"),
        ("numeric", "", "{0 1}\n{1 A}, {3}\n{0 ?, 1 'b c'}"),
    ],
)
def test_arff_is_read_in_each_of_its_forms(kind, remark, rows):
    table = read(ARFF.format(x=kind, remark=remark) + rows)
    assert columns(table) == {"x": [1, 0, None], "c": ["a", "A", "b c"]}
    assert ("weights" in said(table)) == ("{2}" in rows or "{3}" in rows)


def test_what_arff_declares_beats_the_guesses(tmp_path):
    path = tmp_path / "t.arff"
    path.write_text(
        ARFF.format(x="numeric", remark="") + "".join(f"{n % 3},a\n{n % 2},'b c'\n" for n in range(9)) + "1,A"
    )
    assert problem_of(path).coding.classes == ("A", "a", "b c")
    assert problem_of(path, target="x").coding.task == "regression"


@pytest.mark.parametrize(
    "header", ["kind\tx\tcode\tnote\nd\tc\t1 2\tstring\nclass\t\t\tmeta\n", "cD#kind\tx\tD#code\tmS#note\n"]
)
def test_oranges_header_declares_types_and_roles(tmp_path, header):
    path = tmp_path / "t.tab"
    path.write_text(header + "".join(f"{KINDS[n]}\t{X[n]}\t{n % 2 + 1}\tn{n % 2}\n" for n in range(60)))
    problem = problem_of(path)
    assert (problem.coding.target, len(problem.dataset)) == ("kind", 60)
    assert problem.dataset.input_names == ["x", "code = 1", "code = 2"]
    assert Sheet.of(problem.dataset.table).renamed(0, "sort").table().roles["sort"] == "target"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("4 2 1\n0 0\n0\n0 1\n1\n1 0\n1\n1 1\n0\n", "FANN"),
        ("2 1 1\n0\n1\n1\n0\n", "FANN"),
        ("2,2,cat,dog\n0.5,1,0\n0.7,2,1\n", "scikit-learn"),
        ("bool_in=0\nreal_in=2\n0.1 0.2 0 1\n", "Proben1"),
        ("+1 1:0.5 2:0.1\n-1 1:0.3 2:0\n", "LIBSVM"),
        ("1 3:1 10:1\n2 5:1\n", "LIBSVM"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n", "Matrix Market"),
        ("k,pixels\n" + "0,1 2 3 4 5 6 7 8 9\n1,9 8 7 6 5 4 3 2 1\n" * 3, "FER2013"),
        ("About the data\n" + "1.5 2 3 4\n5 6\n" * 10, "wrapped over 2 lines"),
    ],
)
def test_another_programs_format_is_refused_by_name(path, text, name):
    path.write_text(text)
    with pytest.raises(InputError, match=name):
        problem_of(path)


def test_inspect_states_each_guess_as_a_setting(path):
    output = CliRunner().invoke(main, ["inspect", str(write(path, label=KINDS, x=X))]).output
    assert "target=label task=classification encoding=ascii separator=comma decimal=point header=1" in output
    assert "The target is taken to be label. For another, set target." in output
