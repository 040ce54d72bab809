"""Finds the runs that a view shows, which need not be the open run."""

from mlpsim.experiment.side_by_side.differences import SIDE_NAMES
from mlpsim.experiment.studies.current_study import selected_study, study_on_show
from mlpsim.experiment.view_options import studies
from mlpsim.experiment.view_options.side_by_side import SIDES_SHOWN
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.comparison_summary import ComparisonSummary, summarize_runs, summarize_study
from mlpsim.storage.figure_collection import CollectedRun, collected_run


def subject_of(view: str, workspace: Workspace) -> list[CollectedRun] | ComparisonSummary:
    """Describe the one or two runs that the view shows, or the comparison of many."""
    project, display = workspace.project, workspace.display
    if view in SIDES_SHOWN and project.partner:
        return [
            collected_run(
                project.with_open_side(side),
                workspace.test_score if side == project.open_side else None,
                SIDE_NAMES[side],
            )
            for side in SIDES_SHOWN[view]
        ]
    if view not in studies.VIEWS:
        return [collected_run(project, workspace.test_score)]
    study = study_on_show(project, display) if view == "runs-curves" else selected_study(project, display)
    if study and view != "runs":
        return summarize_study(study, project)
    return summarize_runs(project, display)
