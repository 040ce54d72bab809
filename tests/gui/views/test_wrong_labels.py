"""Examples with wrong labels can be recognized in the window."""

import numpy as np

from mlpsim.gui.views.network.descriptions import about_example


def test_points_with_wrong_labels_are_ringed_listed_and_described(user):
    user.start(source="moons")
    user.unfold()
    user.type("wrong_labels", "10")
    user.wait()
    user.choose("show-split", "train")
    problem = user.run.problem
    output, examples = user.card("output").view, user.card("examples").view
    ringed = [row for row in range(len(problem.split)) if output.mark_of(row, 300).ring]
    assert ringed == np.flatnonzero(problem.labels != problem.truth).tolist()
    assert len(ringed) == 18
    assert "ringed points have wrong labels" in output.heading()[1]
    column = next(field for field in examples.fields if field.name == "wrong label")
    assert [row for row in problem.train.rows if column.text(row)] == ringed
    true, label = (problem.coding.classes[each[ringed[0]]] for each in (problem.truth, problem.labels))
    described = about_example(output.frame, ringed[0])
    assert described.endswith(f"true: {true}\ntrained with the wrong label: {label}")
