"""The examples with their answers, and the confusion matrix that counts them."""

import re

import numpy as np
from PySide6.QtCore import QPointF


def answers(user, rows):
    problem = user.run.problem
    outputs = user.run.model(user.run.state.network).outputs(problem.dataset.inputs[rows])
    return problem.coding.answers(outputs)


def test_mistakes_come_first(viewer):
    viewer.start(source="drawn-faces")
    viewer.train_for(5)
    rows = viewer.view("examples").rows
    assert sorted(rows) == sorted(viewer.run.problem.validation.rows)
    wrong = (answers(viewer, rows) != viewer.run.problem.truth[rows]).tolist()
    assert 1 < sum(wrong) < len(wrong)
    assert wrong == sorted(wrong, reverse=True)
    assert viewer.heading("examples")[1].startswith(f"{sum(wrong)} mistakes first")
    classes, first = viewer.run.problem.coding.classes, rows[:1]
    said, true = classes[answers(viewer, first)[0]], classes[viewer.run.problem.truth[first[0]]]
    assert viewer.words("examples")[:2] == [f"said: {said}", f"true: {true}"]
    assert viewer.hover("examples", int(first[0])).endswith(f"said: {said}\ntrue: {true}")


def test_for_numbers_the_largest_misses_come_first(viewer):
    viewer.start(source="sine")
    viewer.train()
    rows = viewer.view("examples").rows
    misses = np.abs(answers(viewer, rows) - viewer.run.problem.truth[rows])
    assert (np.diff(misses) <= 1e-6).all()


def test_a_click_runs_the_example_through_the_network(viewer):
    viewer.start(source="drawn-faces")
    viewer.show(split="train")
    view = viewer.view("examples")
    assert sorted(view.rows) == sorted(viewer.run.problem.train.rows)
    view.bar.setValue(view.bar.maximum())
    row = int(view.rows[-1])
    name = viewer.run.problem.dataset.names[row]
    assert viewer.hover("examples", row).startswith(f"{name} (training)")
    viewer.click_spot("examples", row)
    assert viewer.hover("network", "photo").startswith(name)


def test_the_matrix_counts_true_classes_in_rows(viewer):
    viewer.start(source="drawn-faces")
    viewer.train_for(2)
    part, classes = viewer.run.problem.validation, viewer.run.problem.coding.classes
    said = answers(viewer, part.rows)
    counts = [int(((part.truth == t) & (said == s)).sum()) for t, s in np.ndindex(4, 4)]
    assert viewer.words("confusion") == [*map(str, counts), *classes, "true", *classes, "said"]
    about = f"said: {classes[1]}, true: {classes[0]}\n{counts[1]} of the {sum(counts[:4])} in this row"
    assert viewer.hover("confusion", (0, 1)) == about


def test_a_click_on_a_cell_lists_its_examples_until_the_filter_is_cleared(user):
    user.train_for(2)
    part, classes = user.run.problem.validation, user.run.problem.coding.classes
    in_cell = part.rows[(part.truth == 2) & (answers(user, part.rows) == 2)]
    for clear in (lambda: user.click("show-all"), lambda: user.click_spot("confusion", (2, 2))):
        user.click_spot("confusion", (2, 2))
        assert sorted(user.view("examples").rows) == sorted(in_cell)
        assert (
            user.words("examples")[0]
            == f"said: {classes[2]}, true: {classes[2]} ({len(in_cell)} of {len(part)})"
        )
        assert user.workspace.example in in_cell
        clear()
        assert len(user.view("examples").rows) == len(part)


def test_twenty_classes_answer_to_hover_and_click_too(user):
    user.choose("preset", "face-identity")
    user.train_for(20)
    true, said = np.unravel_index(user.workspace.evaluation.confusion[1:].argmax() + 20, (20, 20))
    rect, classes = user.spot("confusion", "matrix").rect, user.run.problem.coding.classes
    cell = rect.topLeft() + QPointF(rect.width() * (said + 0.5) / 20, rect.height() * (true + 0.5) / 20)
    assert user.hover("confusion", cell).startswith(f"said: {classes[said]}, true: {classes[true]}")
    user.click_spot("confusion", cell)
    assert user.run.problem.truth[user.workspace.example] == true
    user.view("confusion").setFocus()
    user.press("Up")
    user.press("Return")
    (above,) = set(user.run.problem.truth[user.view("examples").rows])
    assert above < true


def test_twenty_classes_are_all_named(user):
    user.choose("preset", "face-identity")
    assert set(user.run.problem.coding.classes) <= set(user.words("confusion"))


def test_numbers_stand_under_headers_with_one_count_of_decimals(viewer):
    viewer.start(source="sine")
    for view, headers in (("examples", ["said", "true", "x"]), ("browser", ["split", "y", "x"])):
        words = viewer.words(view)
        assert words[:3] == headers
        numbers = [word for word in words if word[-1].isdecimal()]
        assert numbers and all(re.fullmatch(r"−?\d\.\d{3}", word) for word in numbers)
