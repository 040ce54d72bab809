"""Writes the formulas of the Update stage, for each update rule, penalty and rate schedule."""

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
from mlpsim.learning.schedules import rate_at
from mlpsim.network.backprop import move
from mlpsim.network.rule_arithmetic import EPSILON

_PREVIOUS = r"_{\mathrm{prev}}"
_Term = tuple[str, str]  # in symbols and in numbers


def update_calculation(current: CurrentStage) -> StageCalculation:
    """Return the lines that lead from the selected weight's delta to its new value."""
    return _WeightUpdate(current).calculation()


class _WeightUpdate:
    """Holds the numbers and symbols that the lines of one weight's update share."""

    def __init__(self, current: CurrentStage) -> None:
        self.current, self.update, self.at = current, current.update, current.weight
        self.settings, self.descent = self.update.settings, self.update.descent
        self.name, self.value = current.weight_name(self.at), current.trace.weight(self.at)
        self.is_bias = weight_edits.is_bias(current.network, self.at)
        self.weight = "$bias" if self.is_bias else "$weight"
        self.numbers, self.last = self.update.rule_numbers(self.at), self.update.remembered_for(self.at)
        self.is_scheduled = self.settings.schedule != "constant" or self.settings.warm_up > 0
        self.rate_symbol = "${rate}_e" if self.is_scheduled else "$rate"
        self.rate = float(rate_at(self.settings, self.update.state.epoch))

    def calculation(self) -> StageCalculation:
        network = self.current.network
        if weight_edits.is_cut(network, self.at) or weight_edits.is_frozen(network, self.at):
            why = "cut" if weight_edits.is_cut(network, self.at) else "frozen"
            line = FormulaLine(f"{self.name} is {why}", rf"\Delta {self.weight}", [], 0)
            return StageCalculation([line], self.current.why_not_applied)
        lines = [self._scheduled_rate()] if self.is_scheduled else []
        lines += self._adaptive_step() if self.settings.adaptive else self._plain_step()
        return StageCalculation([*lines, self._new_weight(lines[-1].value)], self._note())

    def _scheduled_rate(self) -> FormulaLine:
        settings, done = self.settings, self.update.state.epoch
        period, names = settings.schedule_epochs, [f"e = {done:,} finished"]
        factors: list[_Term] = [("$rate", figure(settings.rate))]
        if settings.schedule == "step":
            step = figure(settings.step_factor)
            factors.append((r"\,q^{\lfloor e/T\rfloor}", f"× {step}^{done // period}"))
            names.append(f"a factor q every T = {period:,}")
        elif settings.schedule == "cosine":
            factors.append((r"\,\frac{1+\cos(\pi e/T)}{2}", f"× (1 + cos(π × {done} / {period})) / 2"))
            names.append(f"a period of T = {period:,}")
            if done >= period:
                factors[-1] = (
                    r"\,\frac{1+\cos(\pi\,(e\ \mathrm{mod}\ T)/T)}{2}",
                    f"× (1 + cos(π × {done % period} / {period})) / 2",
                )
        if done < settings.warm_up:
            factors.append((r"\,\frac{e+1}{U+1}", f"× ({done} + 1) / ({settings.warm_up} + 1)"))
            names.append(f"a warm-up of U = {settings.warm_up:,}")
        symbols, numbers = zip(*factors, strict=True)
        caption = f"The rate of this epoch, with {' and '.join(names)}"
        terms = list(numbers) if len(numbers) > 1 else []
        return FormulaLine(caption, f"{self.rate_symbol}={''.join(symbols)}", terms, self.rate)

    def _delta_times_input(self) -> _Term:
        trace, at = self.current.trace, self.at
        delta = self.current.notation.sign * trace.deltas[trace.place(at.layer, at.unit)]
        symbols = r"$delta\cdot 1" if self.is_bias else r"$delta\,$input"
        return symbols, product(delta, trace.feeding(at.layer)[at.source])

    def _penalties(self) -> list[_Term]:
        """Return what each penalty that is switched on adds to the gradient."""
        descent, terms = self.descent, []
        if descent.l2 and not self.is_bias:
            terms.append((rf"$penalty\,{self.weight}", f"2 × {product(descent.l2, self.value)}"))
        if descent.l1 and not self.is_bias:
            symbols = rf"$l1_penalty\,\mathrm{{sign}}({self.weight})"
            terms.append((symbols, product(descent.l1, np.sign(self.value))))
        return terms

    def _plain_step(self) -> list[FormulaLine]:
        notation, descent, lines = self.current.notation, self.descent, []
        rate_symbol, rate = self.rate_symbol, figure(self.rate)
        if descent.momentum and self.settings.momentum_form == "averaged":
            rate_symbol, rate = rf"(1-$momentum)\,{rate_symbol}", f"(1 − {figure(descent.momentum)}) × {rate}"
        symbols, numbers = self._delta_times_input()
        if notation.sign < 0:  # its delta is a derivative of the error, so the step goes against the gradient
            gradient = self.current.trace.gradient(self.at)
            by_weight = rf"\frac{{\partial {notation.error}}}{{\partial {self.weight}}}"
            caption = f"The gradient of {self.name}"
            lines.append(FormulaLine(caption, f"{by_weight}={symbols}", [numbers], gradient))
            terms = [(rf"-{rate_symbol}\,{by_weight}", f"−{rate} × {factor(gradient)}")]
        else:
            terms = [(rf"{rate_symbol}\,{symbols}", f"{rate} × {numbers}")]
        terms += [(rf"-{rate_symbol}\,{each}", f"− {rate} × {text}") for each, text in self._penalties()]
        change, step, last = rf"\Delta {self.weight}", self.numbers["step"], float(self.last.step)
        caption = f"The step of {self.name}"
        if self.is_bias:
            caption += ", whose input is always 1"
        if not descent.momentum:
            return [*lines, _line(caption, change, terms, step)]
        carried = f"+ {product(descent.momentum, last)}"
        if not descent.nesterov:
            return [
                *lines,
                _line(caption, change, [*terms, (rf"+$momentum\,({change}){_PREVIOUS}", carried)], step),
            ]
        terms.append((rf"+$momentum\,v{_PREVIOUS}", carried))
        ahead = [
            ("v", figure(step)),
            (
                rf"+$momentum\,(v-v{_PREVIOUS})",
                f"+ {figure(descent.momentum)} × ({figure(step)} − {factor(last)})",
            ),
        ]
        moved = float(move(np.array(step), np.array(last), descent))
        return [
            *lines,
            _line(f"The velocity of {self.name}, which momentum remembers", "v", terms, step),
            _line("Its step, which by Nesterov's rule looks one update ahead", change, ahead, moved),
        ]

    def _adaptive_step(self) -> list[FormulaLine]:
        symbols, numbers = self._delta_times_input()
        terms = [(symbols, numbers) if self.current.notation.sign < 0 else (f"-{symbols}", f"−{numbers}")]
        terms += [(f"+{each}", f"+ {text}") for each, text in self._penalties()]
        caption = f"The gradient of {self.name}"
        if len(terms) > 1:
            caption += ", with its penalty"
        gradient, rule = _line(caption, "g", terms, self.numbers["slope"]), self.settings.update_rule
        if rule.has_betas:
            return [gradient, *self._adam()]
        if rule.has_square_averaging:
            return [
                gradient,
                self._mean_square(r"\rho"),
                self._divided_step("g", "v", "slope", "mean square"),
            ]
        step = self.numbers["step"]
        return [gradient, FormulaLine(f"Its step, by {rule.title}", rf"\Delta {self.weight}", [], step)]

    def _adam(self) -> list[FormulaLine]:
        numbers, adaptation = self.numbers, self.update.adaptation
        beta1, beta2 = figure(adaptation.slope_averaging, 7), figure(adaptation.square_averaging, 7)
        mean = [
            (rf"\beta_1\,m{_PREVIOUS}", f"{beta1} × {factor(float(self.last.slope))}"),
            (r"+(1-\beta_1)\,g", f"+ (1 − {beta1}) × {factor(numbers['slope'])}"),
        ]
        return [
            _line("The running mean of the gradient", "m", mean, numbers["mean slope"]),
            self._mean_square(r"\beta_2"),
            FormulaLine(
                f"Both began at 0, which is corrected for. This is update n = {adaptation.update:,}",
                r"\hat{m}=m/(1-\beta_1^n)",
                [f"{figure(numbers['mean slope'])} / (1 − {beta1}^{adaptation.update})"],
                numbers["corrected mean slope"],
            ),
            FormulaLine(
                "The corrected mean square",
                r"\hat{v}=v/(1-\beta_2^n)",
                [f"{figure(numbers['mean square'])} / (1 − {beta2}^{adaptation.update})"],
                numbers["corrected mean square"],
            ),
            self._divided_step(r"\hat{m}", r"\hat{v}", "corrected mean slope", "corrected mean square"),
        ]

    def _mean_square(self, averaging: str) -> FormulaLine:
        share = figure(self.update.adaptation.square_averaging, 7)
        terms = [
            (rf"{averaging}\,v{_PREVIOUS}", f"{share} × {figure(float(self.last.square))}"),
            (rf"+(1-{averaging})\,g^2", f"+ (1 − {share}) × {factor(self.numbers['slope'])}²"),
        ]
        return _line("The running mean of the gradient's square", "v", terms, self.numbers["mean square"])

    def _divided_step(self, top: str, square: str, top_name: str, square_name: str) -> FormulaLine:
        """Return the step of Adam or RMSprop, from the symbols and the names of its two numbers."""
        return FormulaLine(
            f"The step, by {self.settings.update_rule.title}",
            rf"\Delta {self.weight}=-{self.rate_symbol}\,{top}/(\sqrt{{{square}}}+10^{{-8}})",
            [
                f"−{product(self.rate, self.numbers[top_name])}",
                f"/ (√({figure(self.numbers[square_name])}) + {figure(EPSILON)})",
            ],
            self.numbers["step"],
        )

    def _new_weight(self, change: float) -> FormulaLine:
        weight, decay = self.weight, self.descent.decay
        kept_symbol, kept = weight, figure(self.value)
        if decay and not self.is_bias:
            kept_symbol, kept = rf"(1-\varepsilon)\,{weight}", f"(1 − {figure(decay)}) × {factor(self.value)}"
        symbols = rf"{weight}\leftarrow {kept_symbol}+\Delta {weight}"
        return FormulaLine(
            "The new weight", symbols, added([kept, factor(change)]), self.update.new_weight(self.at)
        )

    def _note(self) -> str:
        current, descent = self.current, self.descent
        note = (
            current.why_not_applied
            or current.caveat
            or "Apply gives every weight its step, as training would."
        )
        if self.is_bias and (descent.decay or descent.l2 or descent.l1):
            return f"Decay and the penalties spare a bias. {note}"
        if descent.l2 and current.notation.symbols(current.network, self.at.layer).penalty == r"\lambda":
            return f"λ is twice the L2 penalty. {note}"
        return note


def _line(caption: str, left_side: str, terms: list[_Term], value: float) -> FormulaLine:
    """Return the line for a sum, whose symbols may break before each term."""
    symbols, numbers = zip(*terms, strict=True)
    return FormulaLine(caption, f"{left_side}={ROW_BREAK.join(symbols)}", list(numbers), value)
