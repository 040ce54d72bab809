"""Plays a lab by its solutions, to learn each step's data and the settings that no student can change."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.presets import ANY_FACES
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.staging import StepPreparer


@dataclass(frozen=True, eq=False)
class ReferenceStep:
    found: Run  # as a student finds the step
    solved: Workspace
    fixed: Mapping[str, Any]  # the settings that have been locked ever since the lab gave them their values
    assigned: frozenset[str]  # the settings that a `do` has set since the setup
    has_setup_seed: bool  # whether the seed is still the one that the setup drew


class Reference:
    """Plays each step once, when it is first asked for."""

    def __init__(self, lab: Walkthrough) -> None:
        self._lab = lab
        self._steps: dict[tuple[int, str], ReferenceStep] = {}

    def step(self, index: int, faces: str) -> ReferenceStep:
        """Return a step as it is for students who have these faces."""
        setup = self._lab.steps[self._lab.setup_step_of(index)].block.setup
        if not setup or setup["source"] != ANY_FACES:
            faces = ANY_FACES
        if (index, faces) not in self._steps:
            self._steps[index, faces] = self._played(index, faces)
        return self._steps[index, faces]

    def _played(self, index: int, faces: str) -> ReferenceStep:
        step, preparer = self._lab.steps[index], StepPreparer(self._lab, faces=faces)
        before = None if step.starts_an_experiment else self.step(index - 1, faces)
        workspace = preparer.entered(index, before.solved if before else None).workspace
        found = workspace.run
        assigned = {key for action in step.block.do if action.name == "set" for key in action.value}
        if before:
            # A setting that only follows from what `do` changes may follow otherwise in a student's run.
            followed = found.experiment.differences(before.solved.run.experiment).keys() - assigned
            keys = (before.fixed.keys() - followed) | assigned
        else:
            keys = set(Experiment.controls())
        if any(action.name in ("new-weights", "retry-until") for action in step.block.do):
            keys.discard("seed")
        since_setup = frozenset(assigned | before.assigned if before else assigned)
        has_setup = self._lab.steps[self._lab.setup_step_of(index)].block.setup is not None
        if step.task:
            with preparer.locating_errors_at(step):
                perform(step.task.solution, workspace)
        fixed = {key: getattr(found.experiment, key) for key in keys & step.locked}
        return ReferenceStep(found, workspace, fixed, since_setup, has_setup and "seed" not in since_setup)
