"""What a walkthrough consists of. The field names are the keys that authors write."""

import hashlib
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from mlpsim.data.builtins import builtin
from mlpsim.data.download import DOWNLOADS
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.experiment.setup.presets import ANY_FACES, presets
from mlpsim.experiment.view_options.display import Display, ViewId
from mlpsim.walkthroughs import controls, measures
from mlpsim.walkthroughs.actions import Action
from mlpsim.walkthroughs.expressions import FUNCTIONS, Expression
from mlpsim.walkthroughs.prose import QuotedMistake, blanks_in, check_prose, terms_in

ANSWER = "answer"  # in a question's conditions, the number that the student gave


@dataclass
class Scope:
    """Holds the names that the part of the file being read may refer to."""

    folder: Path
    setups: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    remembered: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)  # the names that conditions have read so far
    terms: set[str] = field(default_factory=set)  # the words that the text links to the glossary
    is_student_copy: bool = False  # whether the file is without solutions and right answers

    def expression(self, text: Any) -> Expression:
        if not isinstance(text, str):
            raise InputError("This must be one condition or number, such as: train_error < 0.01")
        words = {"yes": "True", "true": "True", "no": "False", "false": "False"}
        parsed = Expression.parse(words.get(text.lower(), text))
        known = [*measures.names(), *self.remembered, ANSWER]
        for name in parsed.names:
            if name not in known:
                error = unknown_name("measure, setting or remembered value", name, known)
                advice = "A word needs quotes, as in 'tanh'. See: mlpsim list measures"
                raise InputError(f"{str(error).split(' Choose from')[0]} {advice}")
        self.used.update(parsed.names)
        return parsed

    def prose(self, text: str) -> str:
        for blank in blanks_in(text):
            try:
                self.expression(blank)
            except InputError as error:
                raise QuotedMistake(str(error), "{{ " + blank) from None
        check_prose(text, self.folder)
        self.terms.update(terms_in(text))
        return text.strip()


def _scope(info: ValidationInfo) -> Scope:
    assert isinstance(info.context, Scope)
    return info.context


def _setup(given: Any, info: ValidationInfo) -> dict[str, Any]:
    """Return all of a setup's settings, with those of the preset or named setup that it starts from."""
    scope = _scope(info)
    if not isinstance(given, str | Mapping):
        raise InputError("A setup is a preset's name, or settings such as {source: xor, hidden: 2}.")
    own = {"preset": given} if isinstance(given, str) else dict(given)
    bases = {name: each.written for name, each in presets().items()} | dict(scope.setups)
    base = str(own.pop("preset", ""))
    if base and base not in bases:
        raise unknown_name("preset or setup", base, bases)
    Experiment().updated(own)
    return {**bases.get(base, {}), **_with_paths(own, scope.folder)}


def _action(given: Any, info: ValidationInfo) -> Action:
    action = Action.read(given)
    if action.name != "set":
        return action
    changes = _with_paths(action.value, _scope(info).folder)
    return Action("set", {key: str(value) if key in PATH_KEYS else value for key, value in changes.items()})


def _with_paths(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Return the settings with full paths. Data that is not built in must be in the walkthrough's folder."""
    found = dict(settings)
    for key in settings.keys() & PATH_KEYS:
        name = settings[key]
        beside = os.path.exists(folder / name)  # noqa: PTH110  # Path's own raises for a name too long
        if name.lower() == ANY_FACES and beside:
            raise InputError("'faces' means the usual faces. For the folder beside this file, write ./faces")
        unset = Experiment.controls()[key].means_unset(name)
        if not (unset or name.lower() in (ANY_FACES, *DOWNLOADS) or builtin(name)):
            if not beside:
                message = f"There is no built-in data, and no file beside this one, called '{name}'."
                raise QuotedMistake(message, f"{key}:")
            found[key] = folder / name
    return found


def _project_path(name: Any, info: ValidationInfo) -> Path:
    path = _scope(info).folder / str(name)
    if not os.path.isfile(path):  # noqa: PTH113  # Path's own raises for a name too long
        raise InputError(f"There is no project '{name}' beside the walkthrough.")
    return path


def _display(given: dict[str, Any]) -> dict[str, Any]:
    Display().updated(given)
    return given


def _among(kind: str, valid: Callable[[], list[str]]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in valid():
            raise unknown_name(kind, name, valid())
        return name

    return AfterValidator(check)


def _new_name(name: str) -> str:
    if not name.isidentifier() or name in (*measures.names(), *FUNCTIONS, ANSWER):
        raise InputError(f"'{name}' is taken, or is not one word. Remember the value under another name.")
    return name


def _tolerance(given: str) -> str:
    try:
        size = float(given.removesuffix("%"))
    except ValueError:
        size = math.nan
    if not math.isfinite(size):
        raise InputError(f"'{given}' must be a number or a percentage, such as 2 or 10%.")
    return given


_ONE_OR_MORE = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
_WORDS = BeforeValidator(lambda given: given.replace(",", " ").split() if isinstance(given, str) else given)
Prose = Annotated[str, AfterValidator(lambda text, info: _scope(info).prose(text))]
Condition = Annotated[Expression, PlainValidator(lambda text, info: _scope(info).expression(text))]
Actions = Annotated[list[Annotated[Action, PlainValidator(_action)]], _ONE_OR_MORE]
Setup = Annotated[dict[str, Any], PlainValidator(_setup)]
Locks = Annotated[list[Annotated[str, _among("setting or button", controls.lockable)]], _WORDS]
Points = Annotated[float, Field(ge=0, le=1000)]
_NEVER, _FINISHED = Expression.parse("False"), Expression.parse("finished")


class _AuthoredModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise InputError(f"This needs keys, each with a colon: {', '.join(cls.model_fields)}.")
        if unknown := [key for key in given if key not in cls.model_fields]:
            raise UnknownKey(unknown[0], unknown_name("key", unknown[0], cls.model_fields))
        return given


class UnknownKey(InputError):
    def __init__(self, key: str, error: InputError) -> None:
        super().__init__(str(error))
        self.key = key


class Choice(_AuthoredModel):
    text: Prose
    right: Condition = _NEVER
    hint: Prose = ""


class Mistake(_AuthoredModel):
    when: Condition
    hint: Prose
    example: Actions = []  # a wrong attempt, with which the checker tests the hint


class Question(_AuthoredModel):
    """The answer is a choice if there are `choices`, a number if there is `number`, and else free text."""

    question: Prose
    choices: list[Annotated[Choice, BeforeValidator(lambda c: {"text": c} if isinstance(c, str) else c)]] = []
    number: Condition | None = None
    within: Annotated[str, AfterValidator(_tolerance)] = "0"
    mistakes: list[Mistake] = []
    hint: Prose = ""
    explain: Prose = ""
    points: Points = 1

    @model_validator(mode="after")
    def _is_of_one_kind(self, info: ValidationInfo) -> Self:
        if self.choices and self.number:
            raise InputError("A question has choices or a number, not both.")
        lacks_right_choice = self.choices and all(choice.right is _NEVER for choice in self.choices)
        if lacks_right_choice and not _scope(info).is_student_copy:
            raise InputError("No choice is marked as the right one. Give it 'right: yes'.")
        if self.mistakes and not self.number:
            raise InputError("Only a question with a number has mistakes. A choice has its own hint.")
        return self

    @property
    def free(self) -> bool:
        return not self.choices and self.number is None

    @property
    def depends_on_the_run(self) -> bool:
        """Whether the right answer reads a measure, a setting or a remembered value."""
        conditions = [self.number] if self.number else [choice.right for choice in self.choices]
        return any(condition.names for condition in conditions)

    def tolerance(self, right: float) -> float:
        size = abs(float(self.within.removesuffix("%")))
        if self.within.endswith("%"):
            size *= abs(right) / 100
        return size + 1e-9


class StudentTask(_AuthoredModel):
    goal: Prose
    check: Condition
    solution: Actions = []
    other_solutions: list[Actions] = []  # which only the checker performs
    mistakes: list[Mistake] = []
    hint: Prose = ""
    explain: Prose = ""
    remember: dict[Annotated[str, AfterValidator(_new_name)], Condition] = {}
    points: Points = 1
    training: Literal["none", "some", "whole"] | None = None  # A student copy has this for its solution.

    @model_validator(mode="after")
    def _has_a_solution(self, info: ValidationInfo) -> Self:
        if not self.solution and not _scope(info).is_student_copy:
            raise InputError("'solution' is missing.")
        return self

    @property
    def trains(self) -> bool:
        if self.training:
            return self.training != "none"
        return any(action.trains for action in self.solution) or self.trains_to_the_end

    @property
    def trains_to_the_end(self) -> bool:
        if self.training:
            return self.training == "whole"
        return any(action == Action("train") or action.name == "retry-until" for action in self.solution)


_PRESS_TRAIN = StudentTask.model_construct(
    goal="Press **Train**, and let the run finish.", check=_FINISHED, solution=[Action("train")], points=0
)


class StepBlock(_AuthoredModel):
    """Holds the keys of a step's fenced block."""

    was: str = ""  # the step's first title, under which its progress is stored
    setup: Setup | None = None
    project: Annotated[Path, PlainValidator(_project_path)] | None = None
    do: Actions = []
    show: Annotated[dict[str, Any], AfterValidator(_display)] = {}
    views: Annotated[list[ViewId], _WORDS] = []
    spotlight: Annotated[list[Annotated[str, _among("control", controls.spotlightable)]], _WORDS] = []
    lock: Locks = []
    only: Locks | None = None
    predict: Question | None = None
    task: StudentTask | None = None
    ask: Question | None = None
    given: Annotated[list[Condition], _ONE_OR_MORE] = []
    claims: Annotated[list[Condition], _ONE_OR_MORE] = []
    solution_claims: Annotated[list[Condition], _ONE_OR_MORE] = []

    @model_validator(mode="after")
    def _starts_in_one_way(self) -> Self:
        if self.setup is not None and self.project:
            raise InputError("A step has a setup or a project, not both.")
        if self.predict and "points" in self.predict.model_fields_set:
            raise InputError("A prediction is never marked, so it has no points.")
        return self


class Header(_AuthoredModel):
    """Holds the keys of the block above the first step."""

    version: Annotated[int, Field(ge=1)] = 1
    minutes: Annotated[int, Field(ge=1)] | None = None
    group: str = ""
    summary: str = ""
    seeds: Literal["fixed", "student"] = "fixed"
    student_copy: bool = False  # Packing writes this.


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    line: int
    text: str
    block: StepBlock
    written: Mapping[str, Any]  # the block before it was checked
    reads: frozenset[str]  # the names in its conditions and blanks
    terms: frozenset[str]  # the words that it links to the glossary

    @property
    def key(self) -> str:
        """The name under which the step's progress is stored, which outlasts a change of its title."""
        return self.block.was or self.title

    @property
    def starts_an_experiment(self) -> bool:
        """Whether the step replaces the student's work, by a setup or by a saved project."""
        return self.block.setup is not None or self.block.project is not None

    @property
    def display(self) -> dict[str, Any]:
        """The display options that the step sets. A view in the spotlight is never among those put away."""
        views = list(self.block.views)
        if views:
            views += [name.removesuffix("-view") for name in self.block.spotlight if name.endswith("-view")]
        usual = Display()
        chosen = list(dict.fromkeys(views)) or "all"
        return {"tab": usual.tab, "data": usual.data, "views": chosen, **self.block.show}

    @property
    def task(self) -> StudentTask | None:
        """The step's own task, or else pressing Train if a prediction needs a run to settle it."""
        return self.block.task or (_PRESS_TRAIN if self.block.predict else None)

    @property
    def locked(self) -> frozenset[str]:
        block, locked = self.block, set(self.block.lock)
        if block.only is not None:
            locked |= Experiment.controls().keys() - {*block.only}
            if "new-weights" in block.only:
                locked.discard("seed")
        if self.task:  # a task is about the step's own data
            locked.add("source")
        return frozenset(locked)


@dataclass(frozen=True, eq=False)
class Walkthrough:
    name: str
    path: Path
    title: str
    about: str
    minutes: int | None
    steps: tuple[Step, ...]
    version: int
    has_student_seeds: bool  # whether each setup's seed is drawn from the student's id
    is_student_copy: bool  # whether it is without solutions and right answers
    written_header: Mapping[str, Any]  # the block above the first step, before it was checked

    @property
    def task_count(self) -> int:
        return sum(step.task is not None for step in self.steps)

    def check_has_solutions(self) -> None:
        if self.is_student_copy:
            raise InputError(f"{self.path} is a student copy, without solutions. Use the lab's own file.")

    def step_fingerprint(self, index: int) -> str:
        """Return a hash that changes if an edit of the file changes what the student finds at this step."""
        since_setup = self.steps[self.setup_step_of(index) : index + 1]
        effects = [
            (step.key, step.block.project or step.block.setup, step.block.do, step.block.show)
            for step in since_setup
        ]
        return hashlib.sha256(ascii(effects).encode()).hexdigest()[:16]

    def tasks_leading_to(self, index: int) -> list[int]:
        """Return the earlier steps whose tasks leave the network or a value that this step works with."""
        first, leading = self.setup_step_of(index), []
        for place, step in enumerate(self.steps[:index]):
            if step.task and (place >= first or self.steps[index].reads & step.task.remember.keys()):
                leading.append(place)
        return leading

    def setup_step_of(self, index: int) -> int:
        """Return the latest step, up to this one, that loads a setup or a project."""
        return max(i for i in range(index + 1) if self.steps[i].starts_an_experiment)
