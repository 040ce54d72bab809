"""The standard homework on the CMU faces, from the course's lists to what the wrong test images share."""

from collections import Counter

import numpy as np
import pytest

from mlpsim.experiment.rewinding import rewound

pytestmark = pytest.mark.slow


def test_the_homework_can_be_finished_in_the_window(user, real_data):
    faces = real_data / "cmu-faces"
    user.drop(faces / "faces_4.tar.gz", *sorted((faces / "lists").glob("all_*.list")))
    user.choose("target", "pose")
    user.train_for(30)
    run, problem = user.run, user.run.problem
    assert [len(part) for part in problem.parts.values()] == [277, 139, 208]

    # The curves of all three sets, with the highest accuracy of each and its epoch.
    user.click("reveal")
    user.click("show-accuracy")
    user.click("show-test_curve")
    networks = [rewound(run, epoch).state.network for epoch in range(31)]
    for split, name in (("train", "training"), ("validation", "validation"), ("test", "test")):
        part = problem.parts[split]
        accuracies = [problem.score(part, network.outputs(part.inputs)).accuracy for network in networks]
        assert np.allclose(user.view("error").curves[name].getData()[1], 100 * np.array(accuracies))
        assert f"{name}: highest {max(accuracies):.1%} at epoch {np.argmax(accuracies)}" in user.words(
            "error"
        )
    assert f"best (lowest cross-entropy): {run.state.best.epoch}" in user.words("error")

    # The test images that were wrong.
    user.choose("show-split", "test")
    test = problem.parts["test"]
    wrong = test.rows[problem.coding.answers(run.final_network.outputs(test.inputs)) != test.truth]
    assert set(user.view("examples").rows[: len(wrong)]) == set(wrong)
    assert user.figure("test-figure") == ("Test accuracy, 3 looks", f"{1 - len(wrong) / 208:.1%}")

    # What they have in common.
    user.click("show-break_down")
    user.choose("show-break_down_by", "by person")
    people = problem.dataset.labels["person"]
    mistakes, examples = Counter(people[wrong]), Counter(people[test.rows])
    person, count, _ = reversed(user.words("mistakes")[3:6])
    assert count == f"{mistakes[person]} of {examples[person]}"
    assert mistakes[person] / examples[person] == max(mistakes[each] / examples[each] for each in examples)
    user.click_spot("mistakes", person)
    assert Counter(people[user.view("examples").rows]) == {person: examples[person]}
    assert user.workspace.example in wrong
    assert user.workspace.project.test_looks == 3
