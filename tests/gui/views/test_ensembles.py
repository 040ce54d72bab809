"""Restarts, committees and boosting on the Train tab."""


def test_a_committee_shows_its_members_beside_the_whole(user):
    user.start(source="circles", method="committee", hidden=2, epochs=3)
    user.type("members", 3)
    user.choose("combine", "vote")
    user.train()
    assert {"Together", "Member 1", "Member 3"} <= set(user.words("members"))
    assert "33.3% of the whole" in user.hover("members", 2)
    assert "Member 2 alone" in user.hover("together", user.view("together").inside.center())
    assert user.status.startswith("Trained 3 members.")


def test_restarts_mark_the_best_try(user):
    user.start(source="xor", method="restarts", members=3, epochs=20)
    user.train()
    assert user.words("members").count("best") == 1
    assert "lowest training error" in user.status
    assert user.heading("members")[1] == "training squared error"


def test_boosting_shows_the_weights_of_examples(user):
    user.start(source="circles", method="boosting", hidden=2, members=2, epochs=5)
    user.train()
    view = user.view("emphasis")
    point = view.to_canvas(*map(float, user.run.problem.train.inputs[0]))
    assert "weight ×" in user.hover("emphasis", point)
    assert sum(word.startswith("vote ") for word in user.words("members")) == 2

    user.start(source="needles", examples=100, method="boosting", members=2, epochs=2)
    user.train()
    weights = [float(word[1:]) for word in user.words("emphasis") if word.startswith("×")]
    assert weights == sorted(weights, reverse=True)
    assert weights[0] > 1


def test_a_committee_s_network_is_drawn_as_its_members_and_their_vote(viewer):
    viewer.start(source="circles", method="committee", hidden=2, members=3, combine="vote", epochs=2)
    assert "Vote" in viewer.words("network")
    viewer.train()
    words = viewer.words("network")
    assert {"3 members, each 2-2-1", "Member 1", "Member 3", "Vote"} <= set(words)
    *members, whole = [word for word in words if word.startswith("said ")]
    assert len(members) == 3 and members.count(whole) >= 2
    assert "33.3% of the whole" in viewer.hover("network", 2)


def test_the_axis_of_a_lone_accuracy_stays_close_to_it(viewer):
    viewer.start(source="xor", method="committee", members=1, hidden=8, rate=0.5, momentum=0.9, epochs=1500)
    viewer.train()
    low, high = viewer.view("together").shown_ranges[1]
    assert low < 100 * viewer.run.score("train").accuracy < high < 101
    ticks = viewer.view("together").left.tickValues(low, high, 200)[0][1]
    assert max(ticks) == 100
