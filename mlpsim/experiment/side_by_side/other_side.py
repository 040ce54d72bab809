"""Says what becomes of the other side of a pair when the open side is changed."""

from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.experiment.studies.varied_runs import VARIABLE_DATA_KEYS, varied_run

# These choose the examples, their split and their target, so both sides have them in common.
EXAMPLE_KEYS = frozenset(DataSettings.controls()) - {*VARIABLE_DATA_KEYS}
# A change to one of these applies to both sides, unless the sides already differ in it.
_SHARED_KEYS = ("epochs", "seed")


def at_its_start(run: Run) -> Run:
    """Return the run as it was before training, with the same first weights."""
    return run.restarted() if run.begun else run


def shared_changes(project: Project, experiment: Experiment) -> dict[str, Any]:
    """Return the changes that the other side takes over when the open side gets these settings."""
    if project.partner is None:
        return {}
    old, other = project.run.experiment, project.partner.run.experiment
    changed = experiment.differences(old)
    return {
        key: changed[key]
        for key in _SHARED_KEYS
        if key in changed and getattr(old, key) == getattr(other, key)
    }


def partner_beside(project: Project, run: Run, report: Report = no_report) -> Run | None:
    """Return the run for the other side once the open side begins afresh as `run`.

    It begins afresh too, and on the new examples if those have changed. Return None if there is no other
    side, or if it cannot learn from the new data.
    """
    if project.partner is None or run.experiment.source != project.run.experiment.source:
        return None
    old, other = project.run.experiment, project.partner.run
    changed = run.experiment.differences(old)
    if "method" not in changed and not EXAMPLE_KEYS.isdisjoint(changed):
        own = {
            key: value for key, value in other.experiment.differences(old).items() if key not in EXAMPLE_KEYS
        }
        try:
            return varied_run(run, own, report)
        except InputError:  # softmax outputs cannot learn a number, for example
            return None
    return changed_run(at_its_start(other), shared_changes(project, run.experiment))
