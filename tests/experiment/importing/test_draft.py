import pytest

from mlpsim.data.dataset import no_report
from mlpsim.data.tables.typed import Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.importing.draft import Draft, preview
from mlpsim.experiment.setup.new_run import changed_run, new_run

XOR = Sheet.new().with_pasted(0, 0, "0\t0\t0\n0\t1\t1\n1\t0\t1\n1\t1\t0\n")


def shown(draft):
    return preview(draft, no_report)


def with_first_cell(before, text):
    return shown(before.draft.edited(before.sheet, before.sheet.with_block(0, 0, [[text]])))


@pytest.mark.parametrize("seed", range(10))
def test_typed_xor_is_learned_from_any_seed(seed):
    run = shown(Draft.typed(XOR).changed({"seed": seed})).run
    assert run.finished().score("train").accuracy == 1


def test_pasting_keeps_names_that_it_does_not_bring():
    assert XOR.names == ("a", "b", "answer")
    named = XOR.with_pasted(-1, 2, "out\textra\n7\t8")
    assert (named.names, named.rows[0]) == (("a", "b", "out", "extra"), ("0", "0", "7", "8"))
    assert Sheet.new().with_pasted(0, 0, "1\n2\n").rows == (("1", "", ""), ("2", "", ""))


def test_a_lone_quote_swallows_no_rows_and_a_huge_block_is_refused():
    assert [row[0] for row in XOR.with_pasted(0, 0, '"5\n6\n').rows[:2]] == ['"5', "6"]
    with pytest.raises(InputError, match="100,000 cells"):
        XOR.with_pasted(0, 0, "1\n" * 40_000)


@pytest.mark.parametrize("source", ["xor", "encoder-24", "parity-4", "sine", "bump", "blobs", "drawn-faces"])
def test_a_review_that_changes_nothing_keeps_the_run(source):
    run = new_run({"source": source, **({"examples": 20} if source == "drawn-faces" else {})})
    before = shown(Draft.of(run))
    assert before.run is run
    if before.sheet:
        edited = with_first_cell(before, "0.5").run
        assert edited.problem.coding.classes == run.problem.coding.classes
        about_data = {"source", "examples", "data_noise", "task"}
        assert edited.experiment.differences(run.experiment).keys() <= about_data


def test_a_small_tables_own_split_survives_an_edit():
    run = changed_run(shown(Draft.typed(XOR)).run, {"split": "60/20/20", "momentum": 0.3})
    assert with_first_cell(shown(Draft.of(run)), "2").run.experiment == run.experiment


def test_an_edit_keeps_an_arff_files_categories(tmp_path):
    text = "@relation r\n@attribute n {1,2,3}\n@attribute k {a,b}\n@data\n" + "1,a\n2,b\n3,a\n" * 4
    (tmp_path / "t.arff").write_text(text, encoding="utf-8")
    edited = with_first_cell(shown(Draft({"source": str(tmp_path / "t.arff")})), "2")
    assert edited.columns[0].kind == "category"


def test_tables_of_several_splits_cannot_be_edited_into_one(tmp_path):
    for name in ("source", "test"):
        (tmp_path / name).with_suffix(".csv").write_text("x,k\n1,a\n5,b\n3,a\n", encoding="utf-8")
    both = shown(Draft({name: str(tmp_path / f"{name}.csv") for name in ("source", "test")}))
    assert both.run and both.sheet is None
