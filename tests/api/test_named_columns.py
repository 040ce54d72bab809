"""`predict` reads a DataFrame, and other named columns, as it reads a table's file."""

import numpy as np
import pandas as pd
import pytest

import mlpsim

# The table has a gap on purpose, so that each form's way of marking one is read.
pytestmark = pytest.mark.filterwarnings("ignore:Missing values are filled:UserWarning")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    rows = [
        f"{i % 9}.5,{('red', 'blue', 'gray')[i % 4 % 3]},{'' if i == 5 else i * 37 % 101},{10 + i % 13}.0%,"
        f"{'big' if i % 9 > 3 else 'small'}"
        for i in range(60)
    ]
    path = tmp_path_factory.mktemp("table") / "pets.csv"
    path.write_text("\n".join(["weight,color,height,fat,kind", *rows]), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def result(source):
    return mlpsim.train(source, epochs=20)


FORMS = {
    "as read": lambda frame: frame,
    "reordered": lambda frame: frame[frame.columns[::-1]],
    "upper case, with another column": lambda frame: frame.rename(columns=str.upper).assign(note="x"),
    "nullable types": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype({"color": "category", "kind": "category"}),
    "dict of lists": lambda frame: frame.to_dict("list"),
    "list of dicts": lambda frame: frame.to_dict("records"),
    "structured array": lambda frame: frame.to_records(index=False),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_named_columns_give_the_files_answers(result, source, form):
    expected, found = result.predict(source), result.predict(form(pd.read_csv(source)))
    np.testing.assert_allclose(found.outputs, expected.outputs)
    assert (found.true_answers, found.trained_on) == (expected.true_answers, expected.trained_on)


def test_a_series_or_a_dict_of_values_is_one_example(result, source):
    row = pd.read_csv(source).iloc[7][::-1]
    for data in (row, row.to_dict()):
        np.testing.assert_allclose(result.predict(data).outputs, result.predict(source).outputs[7:8])


def test_a_series_is_a_column_for_a_network_that_takes_only_that(source):
    result, frame = mlpsim.train(source, ignore="color,height,fat", epochs=2), pd.read_csv(source)
    np.testing.assert_allclose(result.predict(frame["weight"]).outputs, result.predict(source).outputs)


def test_the_networks_own_inputs_are_taken_in_order_or_by_name(result, source):
    expected = result.predict(source)
    names = result._model.input_names
    for frame in (pd.DataFrame(expected.inputs), pd.DataFrame(expected.inputs, columns=names)[names[::-1]]):
        np.testing.assert_allclose(result.predict(frame).outputs, expected.outputs)


def test_no_row_is_dropped(result, source):
    frame = pd.read_csv(source).head(20)
    frame.loc[20] = {"weight": np.nan}
    frame.loc[21] = {"weight": frame["weight"].sum(), "height": frame["height"].sum()}
    with pytest.warns(UserWarning, match="Missing values are filled .* 2 in color"):
        assert len(result.predict(frame).answers) == 22


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda frame: frame.drop(columns="height"), "no column called height"),
        (lambda frame: frame.assign(Height=1), "more than one column called 'height'"),
        (lambda frame: frame.head(0), "no examples"),
        (lambda frame: {"weight": [1, 2], "height": [1]}, "same length"),
    ],
)
def test_columns_that_do_not_fit_are_refused(result, source, change, cause):
    with pytest.raises(mlpsim.InputError, match=cause):
        result.predict(change(pd.read_csv(source)))


def test_a_percentage_may_come_without_its_sign(result, source):
    frame = pd.read_csv(source)
    bare = frame.assign(fat=frame["fat"].str.rstrip("%").astype(float))
    with pytest.warns(UserWarning, match="fat of the given data is read in %"):
        found = result.predict(bare)
    np.testing.assert_allclose(found.outputs, result.predict(source).outputs)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x,note\n1.5,a\n2.125,b", 2.125),
        ("x,note\n2.125,b", 2.125),
        ("x;note\n2,125;b", 2.125),
        ("x;note\n2.125;b", 2125),
    ],
)
def test_the_training_files_decimal_mark_counts_only_where_a_new_file_leaves_it_open(text, value, tmp_path):
    rows = [f"{i},125;{2 * i},250" for i in range(1, 30)]
    (tmp_path / "a.csv").write_text("\n".join(["x;y", *rows]), encoding="utf-8")
    (tmp_path / "b.csv").write_text(text, encoding="utf-8")
    result = mlpsim.train(tmp_path / "a.csv", decimal="comma", epochs=1)
    assert result.predict(tmp_path / "b.csv").inputs[-1, 0] == value


@pytest.mark.parametrize("suffix", [".json", ".npz"])
def test_small_differences_in_large_numbers_survive_an_export(suffix, tmp_path):
    rows = [f"{1e9 + i / 10},{i / 7}" for i in range(50)]
    (source := tmp_path / "a.csv").write_text("\n".join(["time,y", *rows]), encoding="utf-8")
    result = mlpsim.train(source, target="y", epochs=5)
    result.export(tmp_path / f"m{suffix}")
    found = mlpsim.load(tmp_path / f"m{suffix}").predict(pd.read_csv(source))
    np.testing.assert_allclose(found.outputs, result.predict(source).outputs)
    assert (len(set(found.answers)), sum(found.trained_on)) == (50, 30)


def test_the_columns_of_a_table_without_a_header_are_matched_by_their_numbers(tmp_path):
    rows = [f"{i % 9}.5,{'ab'[i % 9 > 3]},{i * 37 % 101}.25,{i % 13}.75" for i in range(60)]
    (source := tmp_path / "a.data").write_text("\n".join(rows), encoding="utf-8")
    result, frame = mlpsim.train(source, target="2", epochs=5), pd.read_csv(source, header=None)
    named = frame.rename(columns=lambda number: f"Column {number + 1}").iloc[:, ::-1]
    named.to_csv(tmp_path / "named.csv", index=False)
    reordered = frame[[3, 2, 0, 1]]
    for data in (reordered, reordered.rename(columns=str), frame[[3, 0, 2]], named, tmp_path / "named.csv"):
        np.testing.assert_allclose(result.predict(data).outputs, result.predict(source).outputs)
    with pytest.raises(mlpsim.InputError, match="no column called column 1"):
        result.predict(frame[[3, 2, 1]])
