"""The views and the builder on a table, with categories, gaps and several targets."""

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

from mlpsim.data.settings import TYPED
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import run_on
from mlpsim.gui.numbers import column_style

COLUMNS = ["island", "bill", "depth", "mass", "species"]


@pytest.fixture
def birds(tmp_path):
    lines = [
        f"{('Biscoe', 'Dream')[n % 2]},{30 + n * 7 % 23 / 2},{n * 5 % 17 / 4 - 2},{3000.5 + n * 37 % 900},"
        + ("Adelie", "Chinstrap", "Gentoo")[n % 3]
        for n in range(60)
    ]
    path = tmp_path / "birds.csv"
    path.write_text("\n".join([",".join(COLUMNS), "Dream,,1,3100,Gentoo", "Dream,31,1,,", *lines]), "utf-8")
    return path


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([-1.5, 2, 0.25], ["−1.50", "2.00", "0.25"]),
        ([2007, np.nan], ["2007", "–"]),
        ([np.pi, -1e-6], ["3.142", "0.000"]),
        ([12345.678, 1], ["12,346", "1"]),
        ([1e-7, 0], ["1.00e−07", "0.00e+00"]),
    ],
)
def test_a_column_of_numbers_is_written_one_way(values, texts):
    assert list(map(column_style(values), values)) == texts


def test_lists_show_the_tables_own_cells(viewer, birds):
    viewer.start(source=birds)
    words = viewer.words("browser")
    assert words[:7] == ["row", "split", "species", "island", "bill", "depth", "mass"]
    first = words.index("2")
    assert words[first + 2 : first + 7] == ["Gentoo", "Dream", "–", "1.00", "3100.0"]
    assert "island = Dream, bill = –" in viewer.hover("browser", 0)


def test_a_wide_list_scrolls_sideways_past_the_answers(user, tmp_path):
    names = [f"measurement {letter}" for letter in "abcdefghijkl"]
    values = np.random.default_rng(0).normal(size=(60, len(names)))
    lines = [",".join(f"{value:.2f}" for value in row) + f",{'xy'[n % 2]}" for n, row in enumerate(values)]
    (source := tmp_path / "wide.csv").write_text("\n".join([",".join([*names, "kind"]), *lines]), "utf-8")
    user.start(source=source)
    user.window.resize(1024, 768)
    user.settle()
    view = user.view("examples")
    assert names[0] in user.words("examples")
    assert names[-1] not in user.words("examples")
    view.setFocus()
    for _ in range(3 * len(names)):
        user.press("Right")
    assert {"said", names[-1]} <= set(user.words("examples"))


def test_the_diagrams_name_every_input(viewer, birds):
    viewer.start(source=birds)
    for view in ("network", "weights"):
        assert {"island = Biscoe", "island = Dream", "bill"} <= set(viewer.words(view))
    viewer.workspace.select_example(2)
    viewer.settle()
    assert viewer.hover("network", Unit(-1, 2)).startswith("bill is 30.0\n")


def test_notes_come_first_and_in_full(viewer, birds):
    viewer.start(source=birds)
    notes, (skipped,) = viewer.run.problem.notes, viewer.run.problem.skipped
    assert notes
    assert " ".join(word for word in viewer.words("skipped") if word != "•") == " ".join([*notes, *skipped])


@pytest.mark.parametrize(
    "ignore", [None, *(pytest.param(names, marks=pytest.mark.slow) for names in ("island,species", "island"))]
)
def test_every_view_draws_several_targets(user, birds, ignore):
    user.start(source=birds, target="bill,mass", ignore=ignore, epochs=3)
    user.train()
    assert user.find("target", QComboBox).currentText() == "bill, mass"
    assert {"bill", "mass"} <= set(user.words("network"))
    assert (
        user.hover("examples", int(user.view("examples").rows[0]))
        .split("said: ")[1]
        .splitlines()[0]
        .count(", ")
        == 1
    )
    assert user.view("confusion").axis_names()[0] == "true bill"
    user.click_spot("network", Unit(1, 1))
    assert user.view("confusion").points().x.min() > 3000
    for tab in ("Train tab", "Data tab"):
        user.menu(tab)
        for name in user.window.tabs.cards:
            user.hover(name, user.view(name).area.center())
    assert {"mean bill", "mean mass"} <= set(user.words("counts"))


def test_the_builder_lists_columns_and_classes(user, birds):
    user.start(source=birds)
    assert (user.choices("target"), user.choices("group_by")) == (COLUMNS, ["", *COLUMNS])
    user.choose("versus", "Gentoo")
    assert user.run.problem.coding.classes == ("not Gentoo", "Gentoo")
    assert user.choices("versus") == ["", "Adelie", "Chinstrap", "Gentoo"]
    user.choose("target", "island")
    assert user.choices("versus") == ["", "Biscoe", "Dream"]


def test_a_table_that_lives_in_the_project_says_so(user, birds):
    user.start(source=birds)
    user.workspace.start(run_on(user.run.problem.dataset, {"source": TYPED}))
    user.settle()
    assert user.find("source", QComboBox).currentText() == "birds.csv (typed)"
    assert user.window.builder.rows["separator"].isHidden()
