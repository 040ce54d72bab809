"""Each stage's formulas: in symbols as LaTeX, and with the present numbers as plain text.

Keeping the two apart means that nothing is typeset again when the numbers change.
"""

from collections.abc import Callable
from dataclasses import asdict
from string import Template

import numpy as np

from mlpsim.experiment.backprop_steps import weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.formula_lines import (
    ROW_BREAK,
    FormulaLine,
    StageCalculation,
    added,
    factor,
    figure,
    product,
)
from mlpsim.experiment.backprop_steps.notations import Symbols
from mlpsim.experiment.backprop_steps.update_formulas import update_calculation
from mlpsim.experiment.dropout import uses_dropout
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


def working(current: CurrentStage) -> StageCalculation:
    """Return the formulas of the current stage, with its numbers filled in."""
    calculations = {"forward": _forward, "error": _error, "delta": _delta, "update": update_calculation}
    lines, note = calculations[current.stage.kind](current)
    own = _symbols(current)
    undropped = rf"\tilde{{{own.output[0]}}}{own.output[1:]}"  # the output before dropout
    symbols = {**asdict(own), "undropped": undropped, "undropped_squared": f"({undropped})^2"}
    lines = [line._replace(symbols=Template(line.symbols).substitute(symbols)) for line in lines]
    if current.stage.kind != "error":
        note = f"{note} {current.notation.index_note(current.network)}".strip()
    return StageCalculation(lines, note)


def _symbols(current: CurrentStage) -> Symbols:
    return current.notation.symbols(current.network, current.unit.layer)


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
    return added(terms), None if keep is None else shown.index(keep)


def _activation(current: CurrentStage) -> list[str]:
    """Return the unit's row of _FUNCTIONS with its numbers filled in."""
    trace, (layer, unit) = current.trace, current.unit
    net, y = trace.nets[trace.place(layer, unit)], trace.before_dropout(layer)[unit]
    total = np.logaddexp.reduce(trace.nets[current.network.places[layer]])
    numbers = {"net": figure(net), "minus": figure(-net), "factor": factor(net), "y": factor(y)}
    row = _FUNCTIONS.get(current.network.layers[layer].activation, ("f($net)", "f({net})", "", ""))
    function, function_numbers, slope, slope_numbers = row
    if current.has_dropout_at(layer):
        slope = slope.replace("$output_squared", "$undropped_squared").replace("$output", "$undropped")
    numbers["total"] = figure(total)
    return [function, function_numbers.format(**numbers), slope, slope_numbers.format(**numbers)]


def _forward(current: CurrentStage) -> StageCalculation:
    trace, (layer, unit), at = current.trace, current.unit, current.weight
    own, name, place = current.network.layers[layer], current.unit_name(layer, unit), trace.place(layer, unit)
    w, x = own.weights[unit], trace.feeding(layer)
    keep = at.source if (at.layer, at.unit) == current.unit else None
    terms, lit = _sum((w * x)[:-1], lambda i: product(w[i], x[i]), None if keep == own.fan_in else keep)
    symbols, numbers, *_ = _activation(current)
    label = ACTIVATIONS[own.activation].label
    net_input = FormulaLine(
        f"Net input of {name}: each weight times its input, and the bias",
        r"$net={\sum}_$source_index $weight\,$input+$bias",
        [*terms, f"+ {factor(w[-1])}"],
        trace.nets[place],
        len(terms) if keep == own.fan_in else lit,
    )
    output_terms = [numbers] if numbers else []
    if current.has_dropout_at(layer):
        before = trace.before_dropout(layer)[unit]
        kept = _dropout_factor(current)
        lines = [
            FormulaLine(
                f"Its output before dropout ({label})", f"$undropped={symbols}", output_terms, before
            ),
            kept,
            FormulaLine(
                "Its output",
                r"$output=d_$index\,$undropped",
                [product(kept.value, before)],
                trace.values[place],
            ),
        ]
    else:
        lines = [
            FormulaLine(f"Its output ({label})", f"$output={symbols}", output_terms, trace.values[place])
        ]
    note = ""
    if weight_edits.is_off(current.network, current.unit):
        note = f"{name} is switched off: no unit reads it."
    elif uses_dropout(current.run) and trace.kept is None:
        note = "Dropout acts only on training examples. Press Next example for one."
    return StageCalculation([net_input, *lines], note)


def _dropout_factor(current: CurrentStage) -> FormulaLine:
    """Return the line for the number by which dropout multiplies the unit's output."""
    trace, chance = current.trace, figure(current.run.experiment.dropout)
    assert trace.kept is not None
    if kept := trace.kept[trace.place(*current.unit)]:
        caption = f"It is kept, and makes up for the units that are dropped, each with chance p = {chance}"
        return FormulaLine(caption, r"d_$index=1/(1-p)", [f"1 / (1 − {chance})"], kept)
    return FormulaLine(f"It is dropped for this example, which has a chance of {chance}", "d_$index", [], 0)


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
    terms, _ = _sum(parts, lambda j: term.format(t=factor(t[j]), y=factor(y[j])))
    if trace.class_weight is not None:
        caption = f"Weighted {caption.lower()}"
        symbols = symbols.replace("=-", "=-c").replace(r"=\frac", r"=c\,\frac")
        terms = [f"{figure(trace.class_weight)} × ({terms[0]}", *terms[1:]]
        terms[-1] += ")"
    notes = [] if trace.class_weight is None else [_class_weight_note(current)]
    if not current.run.problem.coding.classes and current.run.problem.coding.spread != (1.0,):
        scaled = f"{current.notation.target} and {current.notation.output} are scaled"
        notes.append(f"Here {scaled}, as the network has them. The curves use the target's own units.")
    if not current.run.method.has_backward_steps:
        notes.append("The way back is shown for backpropagation only.")
    return StageCalculation(
        [FormulaLine(f"{caption} of this example", symbols, terms, trace.error)], " ".join(notes)
    )


def _class_weight_note(current: CurrentStage) -> str:
    problem = current.run.problem
    return (
        f"c is the weight of this example's class, “{problem.coding.describe(problem.labels[current.row])}”."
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
    caption, terms = f"How far {name} misses its target", [f"{figure(first)} − {factor(second)}"]
    if (weight := trace.class_weight) is None:
        return FormulaLine(caption, f"{left_side}={miss}", terms, first - second)
    return FormulaLine(
        f"{caption}, times the weight c of the example's class",
        rf"{left_side}=c\,({miss})",
        [f"{figure(weight)} × ({terms[0]})"],
        weight * (first - second),
    )


def _hidden_blame(current: CurrentStage) -> FormulaLine:
    trace, links = current.trace, weight_edits.links_from(current.network, current.unit)
    w = np.array([trace.weight(link) for link in links])
    deltas = current.notation.sign * trace.deltas[[trace.place(link.layer, link.unit) for link in links]]
    selected = links.index(current.weight) if current.weight in links else None
    terms, lit = _sum(w * deltas, lambda k: product(w[k], deltas[k]), selected)
    caption = f"The error that reaches {current.unit_name(*current.unit)} from the units that it feeds"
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
    symbols, factors = r"$delta=$blame\,$slope", [blame.value, slope]
    if current.has_dropout_at(layer):
        kept = _dropout_factor(current)
        line = FormulaLine(
            notation.delta_caption, rf"{symbols}\,d_$index", [product(*factors, kept.value)], delta
        )
        lines = [blame, slope_line, kept, line]
        if not kept.value:
            return StageCalculation(lines, "No error reaches a dropped unit, so its delta is 0.")
    else:
        lines = [blame, slope_line, FormulaLine(notation.delta_caption, symbols, [product(*factors)], delta)]
    if slope:
        return StageCalculation(lines)
    note = "The slope is 0, so no error gets through, and this unit's weights do not learn."
    return StageCalculation(lines, note)
