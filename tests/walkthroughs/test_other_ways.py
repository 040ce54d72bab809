"""The checker asserts a step's claims for every way of passing its task."""

import pytest

from mlpsim.gui.guide.step_views import views_on_tab
from mlpsim.walkthroughs.checking import CheckOptions, check
from tests.walkthroughs.support import edited, one_step, read, version_2

# These two steps were once in the course. The claim says what the explanation does.
XOR = one_step("""\
setup: {source: xor, hidden: 8, activation: linear, rate: 0.1, epochs: 1500}
only: activation hidden new-weights
task:
  goal: Change the hidden layer, and train it to an error below 0.01.
  check: finished and train_accuracy == 1 and train_error < 0.01
  solution: [set: {activation: tanh}, train]
  explain: Each hidden unit's picture shows what it found.
claims: first_layer_change > 0""")
BACKPROP = one_step("""\
setup: {source: xor, hidden: 6, activation: threshold, output_activation: threshold, epochs: 1000}
only: activation output_activation new-weights
task:
  goal: Change the kinds of unit, and train to an error below 0.01.
  check: finished and train_error < 0.01
  solution: [set: {activation: sigmoid, output_activation: sigmoid}, train]
  explain: With a slope everywhere, every weight can tell which way is down.
claims: activation != 'threshold' and output_activation != 'threshold'""")
RESET = (
    one_step("""\
setup: {source: xor, method: cascade}
task: {goal: Grow a unit., check: hidden_units == 1, solution: step-unit}
only: []""")
    + "\n## Installed\n\nThe winner is installed.\n\n```yaml\nsetup: {source: xor, method: cascade}\n```\n"
)


def task_with(only, passes, solution, claims, more=""):
    task = f"task:\n  goal: Go.\n  check: {passes}\n  solution: {solution}\n{more}"
    return version_2(one_step(f"setup: {{source: xor, epochs: 20}}\nonly: {only}\n{task}claims: {claims}"))


def test_threshold_hidden_units_pass_without_learning(tmp_path):
    (fault,) = check(read(tmp_path, version_2(XOR)))
    assert "[set: {activation: threshold}, train] passes the task, but then the claim" in fault
    assert fault.endswith("'first_layer_change > 0' is false (first_layer_change 0)")


def test_a_stricter_check_mends_that(tmp_path):
    mended = edited("check: finished", "check: activation != 'threshold' and finished", XOR)
    assert check(read(tmp_path, version_2(mended))) == []


def test_half_of_the_solution_passes(tmp_path):
    (fault,) = check(read(tmp_path, version_2(BACKPROP)))
    assert "[set: {output_activation: sigmoid}, train] passes the task" in fault


def test_in_version_1_that_is_only_a_warning(tmp_path):
    warnings = []
    assert check(read(tmp_path, BACKPROP), options=CheckOptions(warn=warnings.append)) == []
    assert ["output_activation: sigmoid}, train] passes" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("only", "passes", "solution", "claims", "way"),
    [
        ("rate shuffle", "rate > 0.5", "{set: {rate: 1}}", "shuffle", "[set: {rate: 1, shuffle: no}]"),
        ("rate", "rate > 0.5", "{set: {rate: 1}}", "rate < 2.5", "[set: {rate: 3}]"),
        ("[]", "epoch > 5", "train", "finished", "[train: 10]"),
        ("[]", "unit > 0", "{select-unit: 1}", "unit == 1", None),
        ("rate", "finished and rate > 0.5", "[set: {rate: 1}, train]", "not changed_midway", "[train, set: "),
        ("rate shuffle", "rate > 0.5", "{set: {rate: 1}}", "shuffle or rate < 2", "shuffle: no"),
    ],
    ids=["toggle", "number", "pause", "nothing to vary", "order", "pair"],
)
def test_each_kind_of_way(tmp_path, only, passes, solution, claims, way):
    faults = check(read(tmp_path, task_with(only, passes, solution, claims)))
    assert [way in fault for fault in faults] == ([True] if way else [])


def test_the_way_that_is_printed_can_be_pasted_as_a_solution(tmp_path):
    lines = []
    text = task_with("hidden shuffle", "hidden_layers == 2", "{set: {hidden: '3, 3'}}", "hidden_layers == 2")
    assert check(read(tmp_path, text), options=CheckOptions(narrate=lines.append)) == []
    ways = [line.partition(" passes")[0].strip() for line in lines if " passes" in line]
    assert "[set: {hidden: '4, 4', shuffle: no}]" in ways
    pasted = edited("claims:", f"  other_solutions: [{', '.join(ways)}]\nclaims:", text)
    assert check(read(tmp_path, pasted), options=CheckOptions(tries_other_ways=False)) == []


def test_an_authors_other_solutions_must_pass_and_keep_the_claims(tmp_path):
    more = "  other_solutions: [select-unit: 2, select-unit: none]\n"
    breaks, fails = check(read(tmp_path, task_with("[]", "unit > 0", "{select-unit: 1}", "unit == 1", more)))
    assert "[select-unit: 2] passes the task, but then the claim 'unit == 1' is false" in breaks
    assert "the solution [select-unit: none] does not pass" in fails


def test_claims_about_the_solution_are_not_asked_of_other_ways(tmp_path):
    text = task_with("rate", "rate > 0.5", "{set: {rate: 1}}", "rate > 0.4\nsolution_claims: rate == 1")
    assert check(read(tmp_path, text)) == []
    assert "'rate == 2' is false" in check(read(tmp_path, edited("rate == 1", "rate == 2", text)))[0]


def test_what_the_next_step_takes_for_granted_must_follow_from_every_way(tmp_path):
    text = (
        task_with("rate", "rate > 0.5", "{set: {rate: 1}}", "yes") + "## Next\n```yaml\ngiven: rate == 1\n```"
    )
    (fault,) = check(read(tmp_path, text))
    assert "in the next step's 'given' the claim 'rate == 1' is false" in fault


def test_a_step_that_resets_the_network_must_say_what_is_on_screen(tmp_path):
    assert check(read(tmp_path, RESET)) == []
    (fault,) = check(read(tmp_path, version_2(RESET)))
    assert "In 'Installed', the setup resets the network" in fault
    stated = version_2(RESET).removesuffix("```\n") + "given: hidden_units == 1\n```\n"
    assert check(read(tmp_path, stated))[0].endswith("'hidden_units == 1' is false (hidden_units 0)")


@pytest.mark.parametrize(
    ("block", "fault"),
    [
        ("views: output error", ""),
        ("views: codes", "the view 'codes' does not apply. The train tab has confusion, error,"),
        ("views: surface\nshow: {tab: inside, inside: steps}", "the view 'surface' does not apply"),
        ("views: pool\nshow: {tab: grow}", "The grow tab has no views"),
        ("views: holes\nshow: {tab: prune}\ntask: {goal: Go., check: finished, solution: train}", ""),
    ],
)
def test_a_steps_views_must_be_on_its_tab_before_or_after_the_task(tmp_path, block, fault):
    walkthrough = read(tmp_path, one_step(f"setup: xor\n{block}"))
    faults = check(walkthrough, options=CheckOptions(views_on_tab=views_on_tab))
    assert [fault in each for each in faults] == ([True] if fault else [])
