"""Makes runs that differ from a base run in some settings, and share its split."""

from collections.abc import Mapping
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.problem import Problem
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.experiment.studies.shared_test_set import check_sealed, has_same_examples, with_split_of

_SPLITTING_KEYS = ("split", "data_seed", "group_by", "target", "sheet")  # these ask for another split
# The other data settings would move examples in or out of the test set, or change the question.
VARIABLE_DATA_KEYS = ("train_share", "wrong_labels", "scale", "components", "size")


def varied_run(base: Run, settings: Mapping[str, Any], report: Report = no_report) -> Run:
    """Return a new run with other settings and the split of `base`, whose test set it leaves sealed."""
    run = run_and_reference(base, settings, report)[0]
    check_sealed(base, run, list(settings))
    return run


def run_and_reference(
    base: Run, settings: Mapping[str, Any], report: Report = no_report
) -> tuple[Run, Problem]:
    """Return a row's run, and the problem whose split it shares with the rows that have the same examples."""
    run, reference = _varied(base, settings, report), base
    if splitting := {key: settings[key] for key in _SPLITTING_KEYS if key in settings}:
        reference = run if splitting == settings else _varied(base, splitting, report)
    if not has_same_examples(reference, run):
        return run, run.problem
    return with_split_of(reference.problem, run), reference.problem


def _varied(base: Run, settings: Mapping[str, Any], report: Report = no_report) -> Run:
    """Return `base` afresh under other settings. A split of four shares suits every method, so it stays."""
    kept = {"split": base.experiment.split} if len(base.experiment.split) == 4 else {}
    run = changed_run(base, {**kept, **settings}, report)
    return Run.start(run.experiment, run.problem)
