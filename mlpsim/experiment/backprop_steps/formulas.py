"""Each stage's formulas: in symbols as LaTeX, and with the present numbers as plain text.

Keeping the two apart means that nothing is typeset again when the numbers change.
"""

from collections.abc import Callable
from dataclasses import asdict
from string import Template
from typing import NamedTuple

import numpy as np

from mlpsim.experiment.backprop_steps import weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.notations import Symbols
from mlpsim.network.activations import ACTIVATIONS, Floats

MOST_TERMS = 4
# For each activation: its function in symbols and in numbers, and then its slope likewise.
# A name after $ is a field of Symbols.
_FUNCTIONS = {
    "sigmoid": (r"1/(1+e^{-$net})", "1 / (1 + exp({minus}))", r"$output(1-$output)", "{y} × (1 − {y})"),
    "tanh": (r"\tanh($net)", "tanh({net})", r"1-$output_squared", "1 − {y}²"),
    "linear": ("$net", "", "1", ""),
    "relu": (r"\max(0,$net)", "max(0, {net})", r"[$net>0]", "(1 if {net} > 0, else 0)"),
    "leaky-relu": (
        r"\max(0.01\,$net,$net)",
        "max(0.01 × {factor}, {net})",
        r"[$net>0]+0.01\,[$net\leq 0]",
        "(1 if {net} > 0, else 0.01)",
    ),
    "gaussian": (r"e^{-$net_squared/2}", "exp(−{factor}² / 2)", r"-$net\,$output", "−{factor} × {y}"),
    "threshold": (r"[$net\geq 0]", "(1 if {net} ≥ 0, else 0)", "0", ""),
    "softmax": (r"e^{$net}/{\sum}_$sibling_index e^{$sibling_net}", "exp({net}) / exp({total})", "", ""),
}
ROW_BREAK = "\n"  # marks where a line's symbols may go on in another row


class FormulaLine(NamedTuple):
    caption: str
    symbols: str
    terms: list[str]  # the right side in numbers, cut where a row may break
    value: float
    lit: int | None = None  # the term that has the selected weight in it


class StageCalculation(NamedTuple):
    lines: list[FormulaLine]
    note: str = ""


def figure(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def working(current: CurrentStage) -> StageCalculation:
    """Return the formulas of the current stage, with its numbers filled in."""
    calculations = {"forward": _forward, "error": _error, "delta": _delta, "update": _update}
    lines, note = calculations[current.stage.kind](current)
    symbols = asdict(_symbols(current))
    lines = [line._replace(symbols=Template(line.symbols).substitute(symbols)) for line in lines]
    if current.stage.kind != "error":
        note = f"{note} {current.notation.index_note(current.network)}".strip()
    return StageCalculation(lines, note)


def _symbols(current: CurrentStage) -> Symbols:
    return current.notation.symbols(current.network, current.unit.layer)


def _factor(value: float) -> str:
    return f"({figure(value)})" if value < 0 else figure(value)


def _product(*values: float) -> str:
    return " × ".join(map(_factor, values))


def _sum(parts: Floats, text: Callable[[int], str], keep: int | None = None) -> tuple[list[str], int | None]:
    """Write the largest terms and `keep`, and then the others as one, so that the sum is still right."""
    shown = list(range(len(parts)))
    if len(parts) > MOST_TERMS + 1:
        sizes = np.abs(parts)
        if keep is not None:
            sizes[keep] = np.inf
        shown = sorted(np.argsort(-sizes, kind="stable")[:MOST_TERMS].tolist())
    terms = [text(place) for place in shown]
    if len(shown) < len(parts):
        terms.append(f"… ({len(parts) - len(shown):,} more: {figure(np.delete(parts, shown).sum())})")
    return _added(terms), None if keep is None else shown.index(keep)


def _added(terms: list[str]) -> list[str]:
    return [*terms[:1], *(f"+ {term}" for term in terms[1:])]


def _activation(current: CurrentStage) -> list[str]:
    """Return the unit's row of _FUNCTIONS with its numbers filled in."""
    trace, (layer, unit) = current.trace, current.unit
    net, y = trace.nets[trace.place(layer, unit)], trace.values[trace.place(layer, unit)]
    total = np.logaddexp.reduce(trace.nets[current.network.places[layer]])
    numbers = {"net": figure(net), "minus": figure(-net), "factor": _factor(net), "y": _factor(y)}
    row = _FUNCTIONS.get(current.network.layers[layer].activation, ("f($net)", "f({net})", "", ""))
    return [
        text.format(**numbers, total=figure(total)) if place % 2 else text for place, text in enumerate(row)
    ]


def _forward(current: CurrentStage) -> StageCalculation:
    trace, (layer, unit), at = current.trace, current.unit, current.weight
    own, name, place = current.network.layers[layer], current.unit_name(layer, unit), trace.place(layer, unit)
    w, x = own.weights[unit], trace.feeding(layer)
    keep = at.source if (at.layer, at.unit) == current.unit else None
    terms, lit = _sum((w * x)[:-1], lambda i: _product(w[i], x[i]), None if keep == own.fan_in else keep)
    symbols, numbers, *_ = _activation(current)
    label = ACTIVATIONS[own.activation].label
    net_input = FormulaLine(
        f"Net input of {name}: each weight times its input, and the bias",
        r"$net={\sum}_$source_index $weight\,$input+$bias",
        [*terms, f"+ {_factor(w[-1])}"],
        trace.nets[place],
        len(terms) if keep == own.fan_in else lit,
    )
    output_terms = [numbers] if numbers else []
    output = FormulaLine(f"Its output ({label})", f"$output={symbols}", output_terms, trace.values[place])
    if weight_edits.is_off(current.network, current.unit):
        return StageCalculation([net_input, output], f"{name} is switched off: no unit reads it.")
    return StageCalculation([net_input, output])


def _error(current: CurrentStage) -> StageCalculation:
    trace = current.trace
    t, y = trace.targets, trace.values[current.network.places[-1]]
    caption, term = "Squared error", "½ × ({t} − {y})²"
    symbols = r"$error=\frac{1}{2}{\sum}_$index($target-$output)^2"
    if trace.cross_entropy and current.network.layers[-1].activation == "softmax":
        caption, term = "Cross-entropy", "(−{t} × ln({y}))"
        symbols = r"$error=-{\sum}_$index $target\ln $output"
    elif trace.cross_entropy:
        caption = "Cross-entropy"
        symbols = r"$error=-{\sum}_$index[$target\ln $output" + ROW_BREAK + r"+(1-$target)\ln(1-$output)]"
        term = "(−{t} × ln({y}) − (1 − {t}) × ln(1 − {y}))"
    parts = trace.error_terms(trace.nets, trace.values)
    terms, _ = _sum(parts, lambda j: term.format(t=_factor(t[j]), y=_factor(y[j])))
    notes = []
    if not current.run.problem.coding.classes and current.run.problem.coding.spread != (1.0,):
        scaled = f"{current.notation.target} and {current.notation.output} are scaled"
        notes.append(f"Here {scaled}, as the network has them. The curves use the target's own units.")
    if trace.cross_entropy:
        notes.append("Training descends this error. The curves show the squared one.")
    if not current.run.method.has_backward_steps:
        notes.append("The way back is shown for backpropagation only.")
    return StageCalculation(
        [FormulaLine(f"{caption} of this example", symbols, terms, trace.error)], " ".join(notes)
    )


def _output_blame(current: CurrentStage, left_side: str) -> FormulaLine:
    trace, (layer, unit) = current.trace, current.unit
    first, second = trace.targets[unit], trace.values[trace.place(layer, unit)]
    miss = "$target-$output"
    if current.notation.sign < 0:
        first, second, miss = second, first, "$output-$target"
    name = current.unit_name(layer, unit)
    if not name.startswith("output"):
        name = f"output “{name}”"
    caption, terms = f"How far {name} misses its target", [f"{figure(first)} − {_factor(second)}"]
    return FormulaLine(caption, f"{left_side}={miss}", terms, first - second)


def _hidden_blame(current: CurrentStage) -> FormulaLine:
    trace, links = current.trace, weight_edits.links_from(current.network, current.unit)
    w = np.array([trace.weight(link) for link in links])
    deltas = current.notation.sign * trace.deltas[[trace.place(link.layer, link.unit) for link in links]]
    selected = links.index(current.weight) if current.weight in links else None
    terms, lit = _sum(w * deltas, lambda k: _product(w[k], deltas[k]), selected)
    caption = f"Blame on {current.unit_name(*current.unit)}, from the units that it feeds"
    symbols = r"$blame={\sum}_$fed_index $outgoing_weight\,$fed_delta"
    return FormulaLine(caption, symbols, terms, float(w @ deltas), lit)


def _delta(current: CurrentStage) -> StageCalculation:
    trace, (layer, unit), notation = current.trace, current.unit, current.notation
    delta, slope = notation.sign * trace.deltas[trace.place(layer, unit)], trace.slope(layer, unit)
    if layer < len(current.network.layers) - 1:
        blame = _hidden_blame(current)
    elif trace.cross_entropy:
        note = "With cross-entropy, the error's slope cancels the unit's, so the miss is all that is left."
        line = _output_blame(current, "$delta")
        return StageCalculation([line._replace(value=delta)], note)
    else:
        blame = _output_blame(current, "$blame")
    *_, symbols, numbers = _activation(current)
    slope_line = FormulaLine("The slope of its activation", "$slope", [], slope)
    if numbers:  # a constant slope would be written twice
        slope_line = slope_line._replace(symbols=f"$slope={symbols}", terms=[numbers])
    product = FormulaLine(
        notation.delta_caption, r"$delta=$blame\,$slope", [_product(blame.value, slope)], delta
    )
    lines = [blame, slope_line, product]
    if slope:
        return StageCalculation(lines)
    note = "The slope is 0, so no blame gets through, and this unit's weights do not learn."
    return StageCalculation(lines, note)


def _update(current: CurrentStage) -> StageCalculation:
    trace, at, notation, descent = current.trace, current.weight, current.notation, current.trace.descent
    is_bias, name = weight_edits.is_bias(current.network, at), current.weight_name(at)
    weight = "$bias" if is_bias else "$weight"
    if weight_edits.is_cut(current.network, at) or weight_edits.is_frozen(current.network, at):
        why = "cut" if weight_edits.is_cut(current.network, at) else "frozen"
        return StageCalculation(
            [FormulaLine(f"{name} is {why}", rf"\Delta {weight}", [], 0)], current.why_not_applied
        )
    w, x = trace.weight(at), trace.feeding(at.layer)[at.source]
    delta, lines = notation.sign * trace.deltas[trace.place(at.layer, at.unit)], []
    after, step = (
        float(each[0, at.source]) for each in trace.descended(at.layer, slice(at.unit, at.unit + 1))
    )
    rate_symbol, rate = "$rate", figure(current.run.experiment.rate)
    if descent.momentum and current.run.experiment.momentum_form == "averaged":
        rate_symbol, rate = r"(1-$momentum)\,$rate", f"(1 − {figure(descent.momentum)}) × {rate}"
    product = r"$delta\cdot 1" if is_bias else r"$delta\,$input"
    if notation.sign < 0:  # its delta is a derivative of the error, so the step goes against the gradient
        gradient, by_weight = trace.gradient(at), rf"\frac{{\partial {notation.error}}}{{\partial {weight}}}"
        caption = f"The gradient of {name}"
        lines.append(FormulaLine(caption, f"{by_weight}={product}", [_product(delta, x)], gradient))
        parts, terms = [rf"\Delta {weight}=-{rate_symbol}\,{by_weight}"], [f"−{rate} × {_factor(gradient)}"]
    else:
        parts, terms = [rf"\Delta {weight}={rate_symbol}\,{product}"], [f"{rate} × {_product(delta, x)}"]
    if descent.l2 and not is_bias:
        parts.append(rf"-{rate_symbol}\,$penalty\,{weight}")
        terms.append(f"− {rate} × 2 × {_product(descent.l2, w)}")
    if descent.momentum:
        parts.append(rf"+$momentum\,(\Delta {weight})_{{\mathrm{{prev}}}}")
        terms.append(f"+ {_product(descent.momentum, trace.last_steps[at.layer][at.unit, at.source])}")
    caption = f"The step of {name}, whose input is always 1" if is_bias else f"The step of {name}"
    lines.append(FormulaLine(caption, ROW_BREAK.join(parts), terms, step))
    kept_symbol, kept = weight, figure(w)
    if descent.decay and not is_bias:
        kept_symbol, kept = rf"(1-\varepsilon)\,{weight}", f"(1 − {figure(descent.decay)}) × {_factor(w)}"
    symbols = rf"{weight}\leftarrow {kept_symbol}+\Delta {weight}"
    lines.append(FormulaLine("The new weight", symbols, _added([kept, _factor(step)]), after))
    note = (
        current.why_not_applied or current.caveat or "Apply gives every weight its step, as training would."
    )
    if is_bias and (descent.decay or descent.l2):
        note = f"Decay and the L2 penalty spare a bias. {note}"
    elif descent.l2 and _symbols(current).penalty == r"\lambda":
        note = f"λ is twice the L2 penalty. {note}"
    return StageCalculation(lines, note)
