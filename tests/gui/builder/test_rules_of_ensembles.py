def test_the_members_of_an_ensemble_can_learn_by_adam(user):
    user.start(source="moons", method="committee", members=2, epochs=2)
    user.choose("rule", "Adam")
    user.train()
    assert (user.run.experiment.rule, user.run.stop_reason) == ("adam", "members")
    user.choose("method", "cascade")
    assert "rmsprop" not in user.choices("rule")
