"""Conditions such as `validation_error > 1.2 * lowest(validation_error)`.

Python's parser reads them, but nothing is run: only the few forms below have a meaning.
"""

import ast
import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs import measures
from mlpsim.walkthroughs.measures import Value

_MOST_CHARACTERS = 600
_MOST_LEVELS = 100
_OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_LOGIC: dict[type, Any] = {ast.And: np.logical_and, ast.Or: np.logical_or}
_FORMS = (
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.Name, ast.Load, ast.Constant),
    *(ast.Not, ast.Eq, ast.NotEq, *_OPERATORS, *_LOGIC),
)
_PLAIN: dict[str, Any] = {"abs": np.abs, "min": np.minimum, "max": np.maximum, "round": np.round}
_OVER_EPOCHS = ("lowest", "highest", "mean", "when", "at", "rises")
FUNCTIONS = dict.fromkeys([*_PLAIN, *_OVER_EPOCHS, "percent"], 1) | {"min": 2, "max": 2, "at": 2}


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr

    @classmethod
    def parse(cls, text: str) -> "Expression":
        text = " ".join(text.split())
        if len(text) > _MOST_CHARACTERS:
            raise InputError(f"A condition may have at most {_MOST_CHARACTERS} characters.")
        try:
            tree = ast.parse(text, mode="eval").body
        except (SyntaxError, ValueError):
            example = "rate < 0.1 and batch == 'all'"
            raise InputError(f"'{text}' cannot be read. Write it like: {example}") from None
        for node in ast.walk(tree):
            _check_form(node, text)
        if _levels(tree) > _MOST_LEVELS:
            raise InputError(f"A condition may be nested at most {_MOST_LEVELS} deep.")
        return cls(text, tree)

    @property
    def names(self) -> list[str]:
        called = {node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call)}
        found = [node for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node not in called]
        return list(dict.fromkeys(node.id for node in sorted(found, key=lambda node: node.col_offset)))

    def value(self, workspace: Workspace, variables: Mapping[str, Value]) -> Value:
        """Return the value, given the walkthrough's own `variables`. What is unknown is NaN."""
        with np.errstate(all="ignore"):
            result = _evaluate(self.tree, workspace, variables)
        return result if isinstance(result, str | bool) else _scalar(result)

    def evidence(self, workspace: Workspace, variables: Mapping[str, Value]) -> dict[str, str]:
        """Return the present value of each name in it."""
        return {name: value_text(Expression.parse(name).value(workspace, variables)) for name in self.names}

    def holds(self, workspace: Workspace, variables: Mapping[str, Value]) -> bool:
        return bool(_truth(self.value(workspace, variables)))


def value_text(value: Value) -> str:
    """Return a value as a student reads it. A number with too many zeros to count gets an exponent."""
    if isinstance(value, str):
        return value or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not math.isfinite(value):
        return "never" if value == math.inf else "unknown"
    if 0 < abs(value) < 1e-6 or abs(value) >= 1e12:
        return f"{value:.3g}"
    return f"{value:,.0f}" if abs(value) >= 100 else np.format_float_positional(value, 3, True, False, "-")


def _levels(tree: ast.AST) -> int:
    levels, nodes = 0, [tree]
    while nodes:
        levels, nodes = levels + 1, [child for node in nodes for child in ast.iter_child_nodes(node)]
    return levels


def _is_plain(value: object) -> bool:
    if isinstance(value, str):
        return value.isprintable()
    return isinstance(value, int | float) and value <= sys.float_info.max


def _check_form(node: ast.AST, text: str) -> None:
    plain = not isinstance(node, ast.Constant) or _is_plain(node.value)
    if not isinstance(node, _FORMS) or not plain:
        raise InputError(
            f"'{text}' may use only names, numbers, quoted words, + - * / **, comparisons, and, or, not, "
            f"and the functions {', '.join(FUNCTIONS)}."
        )
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        if name not in FUNCTIONS:
            raise unknown_name("function", name, FUNCTIONS)
        if len(node.args) != FUNCTIONS[name]:
            raise InputError(f"In '{text}', {name} takes {('one value', 'two values')[FUNCTIONS[name] - 1]}.")


def _scalar(result: Any) -> Value:
    return bool(result) if np.asarray(result).dtype == bool else float(result)


def _number(value: Any) -> Any:
    return np.float64(math.nan) if isinstance(value, str) else np.asarray(value, np.float64)


def _truth(value: Any) -> Any:
    return bool(value) if isinstance(value, str) else np.nan_to_num(_number(value)) != 0


def _compare(operator: ast.cmpop, left: Any, right: Any) -> Any:
    if not isinstance(operator, ast.Eq | ast.NotEq):
        return _OPERATORS[type(operator)](_number(left), _number(right))
    if isinstance(left, str) and isinstance(right, str):
        same: Any = left.casefold().replace(" ", "") == right.casefold().replace(" ", "")
    else:
        same = np.isclose(_number(left), _number(right), rtol=1e-9, atol=0)
    return same == isinstance(operator, ast.Eq)


def _evaluate(node: ast.expr, workspace: Workspace, variables: Mapping[str, Any]) -> Any:
    def of(part: ast.expr) -> Any:
        return _evaluate(part, workspace, variables)

    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if name in variables:
            return variables[name]
        case ast.Name(name):
            return measures.measure(name, workspace) if name in measures.names() else math.nan
        case ast.BoolOp(logic, parts):
            return reduce(_LOGIC[type(logic)], (_truth(of(part)) for part in parts))
        case ast.UnaryOp(ast.Not(), part):
            return np.logical_not(_truth(of(part)))
        case ast.UnaryOp(sign, part):
            return _OPERATORS[type(sign)](_number(of(part)))
        case ast.BinOp(left, operator, right):
            return _OPERATORS[type(operator)](_number(of(left)), _number(of(right)))
        case ast.Compare(first, tests, rest):
            sides = [of(part) for part in (first, *rest)]
            return reduce(np.logical_and, map(_compare, tests, sides, sides[1:]))
        case ast.Call(ast.Name("percent"), [share]):
            return f"{float(np.mean(_number(of(share)))):.1%}"
        case ast.Call(ast.Name(name), parts) if name in _PLAIN:
            return _PLAIN[name](*(_number(of(part)) for part in parts))
        case ast.Call(ast.Name(name), [curve, *rest]):
            curves = measures.curves(workspace)
            values = _number(_evaluate(curve, workspace, {**variables, **curves}))
            epochs = curves["epoch"]
            return _over_epochs(name, epochs, np.broadcast_to(values, epochs.shape), *map(of, rest))
    raise AssertionError(ast.dump(node))


def _over_epochs(name: str, epochs: Any, values: Any, epoch: Any = 0) -> Any:
    match name:
        case "at":
            return np.interp(_number(epoch), epochs, values, right=math.nan)
        case "when":
            return epochs[_truth(values)][0] if _truth(values).any() else math.inf
        case "rises":
            return (np.diff(values) > 0).sum()
        case "mean":
            return values.mean()
    return values.min() if name == "lowest" else values.max()
