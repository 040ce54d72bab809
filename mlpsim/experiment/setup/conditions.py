"""Says when a setting applies. A Control names its conditions from this table."""

from collections.abc import Callable

from mlpsim.data.builtins import builtin
from mlpsim.data.coding import as_numbers
from mlpsim.data.problem import Problem
from mlpsim.data.readers.lists import may_name_images
from mlpsim.data.settings import FROM_PYTHON, TYPED, WITHOUT_FILES
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning import minimized_error
from mlpsim.learning.method_choice import LearningSettings
from mlpsim.learning.methods import METHODS
from mlpsim.network.update_rules import RULES, UpdateRule


def _is_sampled(experiment: Experiment, problem: Problem) -> bool:
    own = builtin(experiment.source)
    return own is not None and own.sampled


def _has_numeric_target(experiment: Experiment, problem: Problem) -> bool:
    if problem.coding.reconstructs:
        return False
    return as_numbers(problem.dataset.labels[problem.coding.target][problem.train.rows]) is not None


def _can_read_pictures(experiment: Experiment, problem: Problem) -> bool:
    holds_pictures = problem.dataset.image_size is not None and not problem.dataset.table
    return holds_pictures and experiment.source != FROM_PYTHON


def _names_a_list(experiment: Experiment, problem: Problem) -> bool:
    sources = (experiment.source, experiment.validation, experiment.test)
    return not problem.dataset.table and any(may_name_images(source or "") for source in sources)


def _rule(experiment: Experiment) -> UpdateRule:
    """Return the rule in use. One left over from another method is not, if this one has no choice of rule."""
    return experiment.update_rule if "rule" in METHODS[experiment.method].uses else RULES["momentum"]


def _for_rules_that(test: Callable[[UpdateRule], bool]) -> tuple[str, Callable[[Experiment, Problem], bool]]:
    """Return a condition that holds under these update rules, and names them."""
    *others, last = (rule.title for rule in RULES.values() if test(rule))
    names = f"{', '.join(others)} and {last}" if others else last
    return f"to {names}", lambda experiment, _: test(_rule(experiment))


def _has_hidden_units(experiment: Experiment) -> bool:
    return bool(experiment.hidden) and "hidden" in METHODS[experiment.method].uses


# Each name has the words that finish "It applies only …", and a test of the experiment `e` and problem `p`.
CONDITIONS: dict[str, tuple[str, Callable[[Experiment, Problem], bool]]] = {
    "images": ("to images", lambda e, p: p.dataset.image_size is not None),
    "sized images": ("to images", lambda e, p: _can_read_pictures(e, p) and not p.dataset.graded),
    "image files": (
        "to images read from files",
        lambda e, p: _can_read_pictures(e, p) and not p.dataset.synthetic,
    ),
    "face crops": ("to photos that are cropped to their faces", lambda e, p: bool(p.dataset.crops)),
    "roads": ("to the simulated roads", lambda e, p: e.source == "roads"),
    "a table": ("to a table", lambda e, p: p.dataset.table is not None),
    "a table file": (
        "to a table read from a file",
        lambda e, p: bool(p.dataset.table) and e.source not in WITHOUT_FILES,
    ),
    "files": (
        "to data read from files",
        lambda e, p: not p.dataset.synthetic and e.source not in WITHOUT_FILES,
    ),
    "own data": (
        "to data from files or from Python",
        lambda e, p: not p.dataset.synthetic and e.source != TYPED,
    ),
    "picture arrays": (
        "to an array of pictures in Python",
        lambda e, p: e.source == FROM_PYTHON and not p.dataset.table,
    ),
    "a list": ("to a list of images", _names_a_list),
    "sampled": ("to built-in data that is drawn at random", _is_sampled),
    "no given split": (
        "without validation or test files",
        lambda e, p: p.dataset.given_split is None or p.dataset.draws_validation,
    ),
    "several labels": (
        "to data with several labels",
        lambda e, p: bool(p.dataset.labels.keys() - {p.coding.target} or p.dataset.table),
    ),
    "numeric target": ("to a target made of numbers", _has_numeric_target),
    "a label": ("when the target is a label", lambda e, p: not p.coding.reconstructs),
    "validation": ("with validation examples", lambda e, p: len(p.validation) > 0),
    "classes": ("to classification", lambda e, p: bool(p.coding.classes)),
    "two classes": ("to two classes", lambda e, p: len(p.coding.classes) == 2),
    "no principal axes": ("without PCA or whitening", lambda e, p: e.scale not in ("pca", "whiten")),
    "principal axes": ("with PCA or whitening", lambda e, p: e.scale in ("pca", "whiten")),
    "sigmoid outputs": ("to sigmoid outputs", lambda e, p: e.output_activation == "sigmoid"),
    "no softmax": ("without softmax", lambda e, p: e.output_activation != "softmax"),
    "ranged weights": (
        "when first_weights is uniform, or zero-first with hidden units",
        lambda e, p: (
            e.first_weights == "uniform" or (e.first_weights == "zero-first" and _has_hidden_units(e))
        ),
    ),
    "backprop": ("to backpropagation", lambda e, p: METHODS[e.method].trains_by_backprop),
    "any batch size": _for_rules_that(lambda rule: not rule.whole_batch),
    "Adam": _for_rules_that(lambda rule: rule.has_betas),
    "RMSprop": _for_rules_that(lambda rule: rule.has_square_averaging),
    "a shared rate": _for_rules_that(lambda rule: rule.has_schedule),
    "a schedule": ("with a step or cosine schedule", lambda e, p: e.schedule != "constant"),
    "a step schedule": ("with a step schedule", lambda e, p: e.schedule == "step"),
    "another error": (
        "with cross-entropy or class weights",
        lambda e, p: minimized_error.differs_from_squared(p, e),
    ),
    "delta-bar-delta": _for_rules_that(lambda rule: rule.has_rate_gain),
    "growing steps": _for_rules_that(lambda rule: rule.has_slope_decay),
    "a rate": _for_rules_that(lambda rule: rule.has_rate),
    "momentum": _for_rules_that(lambda rule: rule.has_momentum),
    "some momentum": ("with a momentum above 0", lambda e, p: e.momentum > 0),
    "hidden units": ("with hidden units", lambda e, p: _has_hidden_units(e)),
    "a wrapper": ("when selection is wrapper", lambda e, p: e.selection == "wrapper"),
    "no wrapper": ("when selection is not wrapper", lambda e, p: e.selection != "wrapper"),
    "descent": (
        "once annealing hands over to backpropagation",
        lambda e, p: "backprop_after" not in METHODS[e.method].uses or e.backprop_after is not None,
    ),
    "batches": ("to batches", lambda e, p: e.batch != 1 or _rule(e).whole_batch),
    "several updates": ("with several updates an epoch", lambda e, p: e.batch != "all"),
}


def holds(condition: str, run: Run) -> bool:
    return CONDITIONS[condition][1](run.experiment, run.problem)


def method_reads(key: str, experiment: Experiment) -> bool:
    """Return whether the setting is anything but a learning setting that the method ignores."""
    return key not in LearningSettings.controls() or key in (*METHODS[experiment.method].uses, "method")


def why_unused(key: str, run: Run) -> str | None:
    """Return why the setting has no effect on this run, or None if it has one."""
    if not method_reads(key, run.experiment):
        return f"'{key}' has no effect here: {run.experiment.method} does not use it."
    for condition in Experiment.controls()[key].needs:
        if not holds(condition, run):
            return f"'{key}' has no effect here: it applies only {CONDITIONS[condition][0]}."
    return None
