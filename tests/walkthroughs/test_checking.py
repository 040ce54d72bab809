import pytest

from mlpsim.walkthroughs.checking import check
from tests.walkthroughs.support import edited, line_of, one_step, read

SOLUTION, EXAMPLE = "[set: {rate: 0.3}, train]", "[set: {rate: 0.001}, train]"


def test_a_sound_walkthrough_has_no_faults(tmp_path):
    assert check(read(tmp_path)) == []


@pytest.mark.parametrize(
    ("old", "new", "step", "fault"),
    [
        ("check: finished\n", "check: epoch < 99\n", "Slow", "passed before anything is done (epoch 0)"),
        (SOLUTION, "train", "Faster", "the solution does not pass (finished yes, train_error 0."),
        (EXAMPLE, SOLUTION, "Faster", "the example of 'rate < 0.01' passes the task"),
        ("when: rate < 0.01", "when: rate > 1", "Faster", "does not get its hint (rate 0.001)"),
        ("{rate: 0.3}", "{rate: 0.3, hidden: 9}", "Faster", "is locked"),
        ("{rate: 0.001}", "{epochs: 2}", "Faster", "Epochs is locked"),
        ("only: []", "lock: train step", "Slow", "Train is locked"),
        (SOLUTION, "{select-unit: 99}", "Faster", "no unit 99"),
        ("right: train_error >= 0.06", "right: epoch < 0", "Slow", "the prediction has no right answer"),
        ("right: yes", "right: epoch < 0", "Choose", "the question has no right answer"),
        ("number: updates", "number: test_error", "Count", "the question has no right answer"),
        ("number: updates", "number: train_error", "Count", "widen 'within'"),
        ("only: []", "claims: epoch == 3", "Slow", "the claim 'epoch == 3' is false (epoch 20)"),
        ("spotlight: rate", "spotlight: shift", "Faster", "the spotlight is on a hidden setting"),
    ],
)
def test_each_kind_of_fault(tmp_path, old, new, step, fault):
    text = edited(old, new)
    first, *_ = check(read(tmp_path, text))
    assert first.startswith(f"{tmp_path / 'lesson.md'}, line {line_of(f'## {step}', text)}: ")
    assert fault in first


def test_a_large_whole_number_is_its_own_right_answer(tmp_path):
    assert check(read(tmp_path, edited("number: updates", "number: 1234567"))) == []


def test_a_fault_is_allowed_for_one_seed_in_ten_but_not_for_the_files_own(tmp_path):
    def faults(claim):
        return check(read(tmp_path, one_step(f"setup: {{source: xor, seed: 1}}\nclaims: {claim}")), seeds=10)

    assert faults("seed != 4") == []
    assert "for 2 seeds of 10, such as (seed 10) with seed 10" in faults("seed < 9")[0]
    assert "is false (seed 1)" in faults("seed != 1")[0]


def test_a_spotlight_on_a_view_that_the_data_lacks_is_a_fault(tmp_path):
    (fault,) = check(read(tmp_path, one_step("setup: xor\nspotlight: codes-view output-view")))
    assert "codes-view, and this data shows only" in fault
