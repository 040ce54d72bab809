"""The examples with their answers, and the confusion matrix that counts them."""

import re

import numpy as np
from PySide6.QtCore import QPointF


def answers(user, rows):
    problem = user.run.problem
    outputs = user.run.model(user.run.state.network).outputs(problem.dataset.inputs[rows])
    return problem.coding.answers(outputs)


def test_mistakes_come_first(user):
    user.train_for(5)
    rows = user.view("examples").rows
    assert sorted(rows) == sorted(user.run.problem.validation.rows)
    wrong = (answers(user, rows) != user.run.problem.truth[rows]).tolist()
    assert 1 < sum(wrong) < len(wrong)
    assert wrong == sorted(wrong, reverse=True)
    assert user.heading("examples")[1].startswith(f"{sum(wrong)} mistakes first")
    assert user.words("examples")[0].startswith("✕")


def test_for_numbers_the_largest_misses_come_first(user):
    user.choose("source", "sine")
    user.train()
    rows = user.view("examples").rows
    misses = np.abs(answers(user, rows) - user.run.problem.truth[rows])
    assert (np.diff(misses) <= 1e-6).all()


def test_a_click_runs_the_example_through_the_network(user):
    user.choose("show-split", "train")
    view = user.view("examples")
    assert sorted(view.rows) == sorted(user.run.problem.train.rows)
    view.bar.setValue(view.bar.maximum())
    row = int(view.rows[-1])
    name = user.run.problem.dataset.names[row]
    assert user.hover("examples", row).startswith(f"{name} (training)")
    user.click_spot("examples", row)
    assert user.hover("network", "photo").startswith(name)


def test_the_matrix_counts_true_classes_in_rows(user):
    user.train_for(2)
    part, classes = user.run.problem.validation, user.run.problem.coding.classes
    said = answers(user, part.rows)
    counts = [int(((part.truth == t) & (said == s)).sum()) for t, s in np.ndindex(4, 4)]
    assert user.words("confusion") == [*map(str, counts), *classes, *classes]
    about = f"{counts[1]} of {sum(counts[:4])} that are {classes[0]} were called {classes[1]}"
    assert user.hover("confusion", (0, 1)) == about


def test_clicks_on_a_cell_go_through_its_examples(user):
    user.train_for(5)
    seen = []
    for _ in range(3):
        user.click_spot("confusion", (2, 2))
        seen.append(user.workspace.example)
    assert len(set(seen)) == 3
    assert {*user.run.problem.truth[seen], *answers(user, seen)} == {2}


def test_twenty_classes_answer_to_hover_and_click_too(user):
    user.choose("preset", "face-identity")
    user.train_for(20)
    true, said = np.unravel_index(user.workspace.reading.confusion[1:].argmax() + 20, (20, 20))
    rect, classes = user.spot("confusion", "matrix").rect, user.run.problem.coding.classes
    cell = rect.topLeft() + QPointF(rect.width() * (said + 0.5) / 20, rect.height() * (true + 0.5) / 20)
    assert user.hover("confusion", cell).endswith(f"are {classes[true]} were called {classes[said]}")
    user.click_spot("confusion", cell)
    assert user.run.problem.truth[user.workspace.example] == true


def test_twenty_classes_are_all_named(user):
    user.choose("preset", "face-identity")
    assert set(user.run.problem.coding.classes) <= set(user.words("confusion"))


def test_numbers_stand_under_headers_with_one_count_of_decimals(user):
    user.choose("source", "sine")
    for view, headers in (("examples", ["answer", "y", "x"]), ("browser", ["split", "y", "x"])):
        words = user.words(view)
        assert words[:3] == headers
        numbers = [word for word in words if word[-1].isdecimal()]
        assert numbers and all(re.fullmatch(r"−?\d\.\d{3}", word) for word in numbers)
        user.menu("Data tab")
