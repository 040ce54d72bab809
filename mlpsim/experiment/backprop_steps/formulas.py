"""Each stage's formulas: in symbols as LaTeX, and with the present numbers as plain text.

Keeping the two apart means that nothing is typeset again when the numbers change.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlpsim.experiment.backprop_steps import weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.network.activations import ACTIVATIONS, Floats

MOST_TERMS = 4
_NET = r"\mathrm{net}"
# For each activation: its function in symbols and in numbers, and then its slope likewise.
_FUNCTIONS = {
    "sigmoid": (r"1/(1+e^{-NET_j})", "1 / (1 + exp({minus}))", r"y_j(1-y_j)", "{y} × (1 − {y})"),
    "tanh": (r"\tanh(NET_j)", "tanh({net})", r"1-y_j^2", "1 − {y}²"),
    "linear": (r"NET_j", "", "1", ""),
    "relu": (r"\max(0,NET_j)", "max(0, {net})", r"[NET_j>0]", "(1 if {net} > 0, else 0)"),
    "gaussian": (r"e^{-NET_j^2/2}", "exp(−{factor}² / 2)", r"-NET_j\,y_j", "−{factor} × {y}"),
    "threshold": (r"[NET_j\geq 0]", "(1 if {net} ≥ 0, else 0)", "0", ""),
    "softmax": (r"e^{NET_j}/{\sum}_k e^{NET_k}", "exp({net}) / exp({total})", "", ""),
}


class _Notation(NamedTuple):
    """The symbols in which the backward pass is written."""

    sign: int  # its delta is this times the trace's, which is −∂E/∂net
    caption: str
    delta: str
    blame: str
    slope: str
    miss: str


_BY_NET = rf"\frac{{\partial E}}{{\partial {_NET}_j}}"
_NOTATIONS = {
    "delta": _Notation(1, "Its delta", r"\delta_j", "e_j", f"f'({_NET}_j)", "t_j-y_j"),
    "chain": _Notation(
        sign=-1,
        caption="The chain rule",
        delta=_BY_NET,
        blame=r"\frac{\partial E}{\partial y_j}",
        slope=rf"\frac{{\partial y_j}}{{\partial {_NET}_j}}",
        miss="y_j-t_j",
    ),
}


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
    return calculations[current.stage.kind](current)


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
    row = _FUNCTIONS.get(current.network.layers[layer].activation, ("f(NET_j)", "f({net})", "", ""))
    return [
        text.format(**numbers, total=figure(total)) if place % 2 else text.replace("NET", _NET)
        for place, text in enumerate(row)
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
        rf"{_NET}_j={{\sum}}_i w_{{ji}}\,x_i+b_j",
        [*terms, f"+ {_factor(w[-1])}"],
        trace.nets[place],
        len(terms) if keep == own.fan_in else lit,
    )
    output_terms = [numbers] if numbers else []
    output = FormulaLine(f"Its output ({label})", f"y_j={symbols}", output_terms, trace.values[place])
    if weight_edits.is_off(current.network, current.unit):
        return StageCalculation([net_input, output], f"{name} is switched off: no unit reads it.")
    return StageCalculation([net_input, output])


def _error(current: CurrentStage) -> StageCalculation:
    trace = current.trace
    t, y = trace.targets, trace.values[current.network.places[-1]]
    caption, symbols, term = "Squared error", r"E=\frac{1}{2}{\sum}_j(t_j-y_j)^2", "½ × ({t} − {y})²"
    if trace.cross_entropy and current.network.layers[-1].activation == "softmax":
        caption, symbols, term = "Cross-entropy", r"E=-{\sum}_j t_j\ln y_j", "(−{t} × ln({y}))"
    elif trace.cross_entropy:
        caption, symbols = "Cross-entropy", r"E=-{\sum}_j[t_j\ln y_j+(1-t_j)\ln(1-y_j)]"
        term = "(−{t} × ln({y}) − (1 − {t}) × ln(1 − {y}))"
    parts = trace.error_terms(trace.nets, trace.values)
    terms, _ = _sum(parts, lambda j: term.format(t=_factor(t[j]), y=_factor(y[j])))
    notes = []
    if not current.run.problem.coding.classes and current.run.problem.coding.spread != (1.0,):
        notes.append(
            "Here t and y are scaled, as the network has them. The curves use the target's own units."
        )
    if trace.cross_entropy:
        notes.append("Training descends this error. The curves show the squared one.")
    if not current.run.method.has_backward_steps:
        notes.append("The way back is shown for backpropagation only.")
    return StageCalculation(
        [FormulaLine(f"{caption} of this example", symbols, terms, trace.error)], " ".join(notes)
    )


def _output_blame(current: CurrentStage, notation: _Notation, left_side: str) -> FormulaLine:
    trace, (layer, unit) = current.trace, current.unit
    first, second = trace.targets[unit], trace.values[trace.place(layer, unit)]
    if notation.sign < 0:
        first, second = second, first
    name = current.unit_name(layer, unit)
    if not name.startswith("output"):
        name = f"output “{name}”"
    caption, terms = f"How far {name} misses its target", [f"{figure(first)} − {_factor(second)}"]
    return FormulaLine(caption, f"{left_side}={notation.miss}", terms, first - second)


def _hidden_blame(current: CurrentStage, notation: _Notation) -> FormulaLine:
    trace, links = current.trace, weight_edits.links_from(current.network, current.unit)
    w = np.array([trace.weight(link) for link in links])
    deltas = notation.sign * trace.deltas[[trace.place(link.layer, link.unit) for link in links]]
    selected = links.index(current.weight) if current.weight in links else None
    terms, lit = _sum(w * deltas, lambda k: _product(w[k], deltas[k]), selected)
    caption = f"Blame on {current.unit_name(*current.unit)}, from the units that it feeds"
    symbols = notation.blame + r"={\sum}_k w_{kj}\," + notation.delta.replace("_j", "_k")
    return FormulaLine(caption, symbols, terms, float(w @ deltas), lit)


def _delta(current: CurrentStage) -> StageCalculation:
    trace, (layer, unit), notation = current.trace, current.unit, _NOTATIONS[current.display.notation]
    delta, slope = notation.sign * trace.deltas[trace.place(layer, unit)], trace.slope(layer, unit)
    if layer < len(current.network.layers) - 1:
        blame = _hidden_blame(current, notation)
    elif trace.cross_entropy:
        note = "With cross-entropy, the error's slope cancels the unit's, so the miss is all that is left."
        line = _output_blame(current, notation, notation.delta)
        return StageCalculation([line._replace(value=delta)], note)
    else:
        blame = _output_blame(current, notation, notation.blame)
    *_, symbols, numbers = _activation(current)
    slope_line = FormulaLine("The slope of its activation", notation.slope, [], slope)
    if numbers:  # a constant slope would be written twice
        slope_line = slope_line._replace(symbols=f"{notation.slope}={symbols}", terms=[numbers])
    product = rf"{notation.delta}={notation.blame}\,{notation.slope}"
    lines = [blame, slope_line, FormulaLine(notation.caption, product, [_product(blame.value, slope)], delta)]
    if slope:
        return StageCalculation(lines)
    note = "The slope is 0, so no blame gets through, and this unit's weights do not learn."
    return StageCalculation(lines, note)


def _update(current: CurrentStage) -> StageCalculation:
    trace, at, settings = current.trace, current.weight, current.run.experiment
    chain, descent = current.display.notation == "chain", trace.descent
    bias = weight_edits.is_bias(current.network, at)
    w, x, name = trace.weight(at), trace.feeding(at.layer)[at.source], current.weight_name(at)
    if weight_edits.is_cut(current.network, at) or weight_edits.is_frozen(current.network, at):
        why = "cut" if weight_edits.is_cut(current.network, at) else "frozen"
        return StageCalculation(
            [FormulaLine(f"{name} is {why}", r"\Delta w", [], 0)], current.why_not_applied
        )
    delta, lines = trace.deltas[trace.place(at.layer, at.unit)], []
    after, step = (
        float(each[0, at.source]) for each in trace.descended(at.layer, slice(at.unit, at.unit + 1))
    )
    rate_symbol, rate = r"\eta", figure(settings.rate)
    if descent.momentum and settings.momentum_form == "averaged":
        rate_symbol, rate = r"(1-\alpha)\,\eta", f"(1 − {figure(descent.momentum)}) × {rate}"
    if chain:
        by_w = r"\frac{\partial E}{\partial w}"
        symbols = rf"{by_w}={_BY_NET}\,x_i"
        lines.append(
            FormulaLine(f"The gradient of {name}", symbols, [_product(-delta, x)], trace.gradient(at))
        )
        symbols, terms = rf"\Delta w=-{rate_symbol}\,{by_w}", [f"−{rate} × {_factor(trace.gradient(at))}"]
    else:
        symbols, terms = rf"\Delta w={rate_symbol}\,\delta_j\,x_i", [f"{rate} × {_product(delta, x)}"]
    if descent.l2 and not bias:
        symbols += rf"-{rate_symbol}\,2\gamma w"
        terms.append(f"− {rate} × 2 × {_product(descent.l2, w)}")
    if descent.momentum:
        symbols += r"+\alpha\,\Delta w_{\mathrm{prev}}"
        terms.append(f"+ {_product(descent.momentum, trace.last_steps[at.layer][at.unit, at.source])}")
    caption = f"The step of {name}, whose x is always 1" if bias else f"The step of {name}"
    lines.append(FormulaLine(caption, symbols, terms, step))
    symbols, kept = r"w_{\mathrm{new}}=w+\Delta w", figure(w)
    if descent.decay and not bias:
        symbols = r"w_{\mathrm{new}}=(1-\varepsilon)\,w+\Delta w"
        kept = f"(1 − {figure(descent.decay)}) × {_factor(w)}"
    lines.append(FormulaLine("The new weight", symbols, _added([kept, _factor(step)]), after))
    note = (
        current.why_not_applied or current.caveat or "Apply gives every weight its step, as training would."
    )
    if bias and (descent.decay or descent.l2):
        note = f"Decay and the L2 penalty spare a bias. {note}"
    return StageCalculation(lines, note)
