"""The automatic diagnosis, and its cure."""

from mlpsim.errors import InputError
from mlpsim.experiment.diagnosis.diagnose import diagnose
from mlpsim.experiment.diagnosis.finding import TITLES
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, read_nothing


def _fault(workspace: Workspace) -> str:
    found = diagnose(workspace.run)
    return found.fault if found else "none"


def _cure(workspace: Workspace, _: None) -> None:
    found = diagnose(workspace.run)
    if not (cure := found.cure(workspace.locked) if found else None):
        raise InputError("The diagnosis offers no cure here.")
    if cure.restarts:
        workspace.start(cure.applied(workspace.run))
    else:
        workspace.change(cure.changes)


MEASURES = {
    "diagnosis": Measure(
        f"The fault found, even with the line off: 'none', {', '.join(map(repr, TITLES))}", _fault
    )
}
BUTTONS = ("cure",)
ACTIONS = {"cure": ActionKind(read_nothing, _cure, lambda _: "click the cure under the views", slow=True)}
