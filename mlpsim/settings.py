"""How a setting is declared. The builder, `--set`, presets and the project file all read this."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from numbers import Real
from typing import Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from mlpsim.errors import InputError, unknown_name


class Effect(IntEnum):
    """What has to be redone when a setting changes. Each includes those below it."""

    LIVE = 0
    NEW_RUN = 1
    PREPARE = 2
    READ = 3


@dataclass(frozen=True)
class Control:
    """What a user needs to know about a setting."""

    label: str
    help: str
    effect: Effect
    choices: Mapping[str, str] = field(default_factory=dict)  # stored name → label
    slider: tuple[float, float] | None = None  # logarithmic unless it starts at zero
    needs: tuple[str, ...] = ()  # names in experiment/setup/conditions.py
    choice_needs: Mapping[str, str] = field(default_factory=dict)
    place: str = ""  # a builder section, such as "Learning" or "Learning more", unless the builder lists it
    unset: str = ""  # the word that stands for None
    separator: str = ", "  # between the parts of a tuple

    def means_unset(self, value: object) -> bool:
        """Return whether the user has typed a word that stands for None."""
        return isinstance(value, str) and bool(self.unset) and _lower(value) in ("", "none", self.unset)


class LiveChoices(Mapping[str, str]):
    """These are the choices that a table offers at this moment, since a script may add to the table."""

    def __init__(self, current: Callable[[], Mapping[str, str]]) -> None:
        self._current = current

    def __getitem__(self, name: str) -> str:
        return self._current()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._current())

    def __len__(self) -> int:
        return len(self._current())


def one_of(choices: LiveChoices, registering_function: str) -> AfterValidator:
    """Return a validator for a name among the choices. Its message names the function that adds one."""

    def check(name: str) -> str:
        if name not in choices:
            *others, last = (f"'{choice}'" for choice in choices)
            raise ValueError(
                f"it must be {', '.join(others)} or {last}. "
                f"If it is a function of your own, a script must first call {registering_function}"
            )
        return name

    return AfterValidator(check)


def setting(label: str, help: str, effect: Effect, *, default: object, **details: Any) -> Any:
    """Declare a field of a Settings class. `details` are the other fields of its Control."""
    declared: Any = Field(default)
    declared.metadata.append(Control(label, help, effect, **details))
    return declared


def _split(value: object) -> object:
    if isinstance(value, str):
        parts = [part for part in re.split(r"[\s,;/×]+|(?<![a-zA-Z])[xX:]", value.replace("−", "-")) if part]
        if not parts:
            raise ValueError("it needs a value")
        return parts
    return [value] if isinstance(value, Real) else value


def _decimal(value: object) -> object:
    return value.replace(",", ".").replace("−", "-") if isinstance(value, str) else value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


# Settings are typed by people: "10,5", "32x30", "60/20/20", "0,3", "Tanh".
AS_PARTS = BeforeValidator(_split)
AS_DECIMAL = BeforeValidator(_decimal)
ANY_CASE = BeforeValidator(_lower)


class Settings(BaseModel):
    """A group of frozen and validated values, each of which is declared with a `Control`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, protected_namespaces=(), defer_build=True
    )

    @classmethod
    @cache
    def controls(cls) -> dict[str, Control]:
        return {
            key: next(item for item in info.metadata if isinstance(item, Control))
            for key, info in cls.model_fields.items()
        }

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with `changes`, which may be given as text. Raise InputError for a bad one."""
        controls = self.controls()
        values = dict(self)
        for key, value in changes.items():
            if key not in controls:
                raise unknown_name("setting", key, controls)
            values[key] = None if controls[key].means_unset(value) else value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            key = str(error.errors()[0]["loc"][0])
            # One part's fault is enough, but a setting of two kinds, such as "32 or all", names both.
            problems = [problem for problem in error.errors() if problem["loc"][0] == key]
            kinds = [p for p in problems[1:] if len(p["loc"]) > 1 and isinstance(p["loc"][1], str)]
            reason = ", or ".join(map(_reason, [problems[0], *kinds]))
            given = values[key]
            if isinstance(given, list | tuple):
                given = controls[key].separator.join(map(str, given))
            has_default = type(self).model_fields[key].default is not None
            if has_default and problems[0]["type"] in ("missing", "too_long"):
                reason += f", as in {type(self)().text(key)}"
            raise InputError(f"{controls[key].label} ({key}) cannot be '{given}': {reason}.") from None

    def differences(self, other: Self) -> dict[str, Any]:
        """Return those of this one's values that differ from `other`'s."""
        return {key: value for key, value in self if value != getattr(other, key)}

    def text(self, key: str) -> str:
        """Return a setting's value as the user would type it."""
        value, control = getattr(self, key), self.controls()[key]
        if value is None:
            return control.unset
        if isinstance(value, bool):
            return "yes" if value else "no"
        parts = (value or (0,)) if isinstance(value, tuple) else (value,)
        return control.separator.join(f"{p:.10g}" if isinstance(p, float) else str(p) for p in parts)


def _reason(problem: Mapping[str, Any]) -> str:
    plain = {
        "int_parsing": "it must be a whole number",
        "int_from_float": "it must be a whole number",
        "float_parsing": "it must be a number",
        "bool_parsing": "it must be yes or no",
        "missing": "it needs more numbers",
        "too_long": "it needs fewer parts",
        "too_short": "it needs a value",
    }
    message: str = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    return plain.get(problem["type"], message)
