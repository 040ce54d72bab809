"""The learning curves."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.history import HighestAccuracy, highest_of
from mlpsim.experiment.pruning import history_with_cuts
from mlpsim.experiment.rate_curve import has_rate_schedule, rates_after
from mlpsim.experiment.run import Run
from mlpsim.experiment.shown_error import can_show_loss, have_same_loss, stopping_error_name
from mlpsim.gui import theme
from mlpsim.gui.numbers import error_text, number, percent
from mlpsim.gui.views.drawing.plot import Legend, LegendEntry, Plot, Range, pen
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, square, text_width

_MOST_POINTS = 800
_LEAST_GAP = 14  # between the lines that mark events
_RATE_HEIGHT = 0.9  # the share of the plot's height at which the highest rate is drawn
_OPENING = 0.02  # the share of a run that may go off the top


class PlottedCurve(NamedTuple):
    epochs: NDArray[np.int64]
    values: NDArray[np.float64]


def thinned(x: NDArray[np.int64], y: NDArray[np.float64], most: int = _MOST_POINTS) -> PlottedCurve:
    """Keep the lowest and highest point of each stretch, so that spikes survive, and both ends of a jump."""
    stretch = 2 * len(y) // most
    if stretch <= 2:
        return PlottedCurve(x, y)
    rows = np.pad(np.where(np.isnan(y), 0, y), (0, -len(y) % stretch), mode="edge").reshape(-1, stretch)
    starts = np.arange(len(rows)) * stretch
    kept = np.zeros(len(y), np.bool_)
    kept[0] = kept[-1] = kept[starts + rows.argmin(axis=1)] = kept[starts + rows.argmax(axis=1)] = True
    jumps = np.flatnonzero(x[1:] == x[:-1])  # pruning changes the error within one epoch
    kept[jumps] = kept[jumps + 1] = True
    return PlottedCurve(x[kept], y[kept])


def within(x: NDArray[np.int64], y: NDArray[np.float64], ends: Range) -> PlottedCurve:
    """Return the part of a curve between these ends, with the point beyond each that the line runs to."""
    first, last = np.searchsorted(x, ends).tolist()
    part = slice(max(first - 1, 0), last + 1)
    return PlottedCurve(x[part], y[part])


def ceiling(curves: list[tuple[NDArray[np.int64], NDArray[np.float64]]], epoch: int) -> float:
    """Return the highest error to show, which leaves out the first epochs if they would flatten the rest."""
    highest = max(float(np.nanmax(y)) for _, y in curves)
    later = max(float(np.nanmax(y[x >= max(_OPENING * epoch, 1)], initial=0)) for x, y in curves)
    return 1.4 * later if epoch >= 10 and 0 < 2.5 * later < highest else highest


def last_epoch_shown(run: Run) -> int:
    """Return where the axis ends: at the run's expected end, unless the curve would then be tiny."""
    if not run.method.grows:
        reach = run.expected_epochs
    elif run.stop_reason:
        reach = 0
    else:
        reach = min(100 << (run.state.epoch // 100).bit_length(), run.experiment.epochs)
    while reach > 10_000 and reach // 2 > run.state.epoch:
        reach //= 2
    return max(reach, run.state.epoch, 1)


class ErrorView(Plot):
    depends_on_zoom = True
    options: tuple[str, ...] = ("accuracy", "squared_error", "log_scale", "test_curve")
    curve_names: tuple[str, ...] = ("previous", "training", "validation", "test")  # the last is on top

    def build(self) -> None:
        self.rate_curve = self.add_curve()
        self.curves = {name: self.add_curve() for name in self.curve_names}
        self._off_the_top: float | None = None  # the highest error, if it is out of view
        self.bottom.configure(whole_numbers=True)

    @property
    def run(self) -> Run:
        """The whole run, also while an earlier epoch is displayed."""
        return self.frame.project.whole_run

    @property
    def _accuracy(self) -> bool:
        return self.frame.display.accuracy and bool(self.frame.problem.coding.classes)

    @property
    def _measure(self) -> str:
        """What follows "train_" or "validation_" in the names of the curves on show."""
        return "accuracy" if self._accuracy else self.frame.shown_error.field

    @property
    def _shows_rate(self) -> bool:
        return has_rate_schedule(self.run)

    @property
    def _log(self) -> bool:
        return self.frame.display.log_scale and not self._accuracy

    @property
    def _validated(self) -> bool:
        return len(self.frame.problem.validation) > 0

    @property
    def _epochs_shown(self) -> float:
        first, last = self.shown_ranges[0]
        return last - first

    def offers(self, option: str) -> bool:
        if option == "test_curve":
            can_look = self.frame.test_score is not None and "reveal" not in self.frame.locked
            return can_look or self.frame.test_curve is not None
        return option != "squared_error" or can_show_loss(self.frame.project.whole_runs)

    def heading(self) -> tuple[str, str]:
        if self._accuracy:
            return "Accuracy", "percent right"
        shown = self.frame.shown_error
        return "Error", f"{shown.name}; mean of {shown.formula}"

    def axis_names(self) -> tuple[str, str]:
        return "epoch", ""

    def legend(self) -> Legend:
        colors, ghost = self._colors(), self.frame.project.ghost
        names = {name: name for name in self._series()}
        if ghost and "previous" in names:
            keys = ghost.experiment.differences(self.run.first_experiment)
            differences = f" ({ghost.experiment.describe(keys)})" if keys else ""
            names["previous"] = f"previous run{differences}"
        entries: list[LegendEntry] = [("line", colors[name], text) for name, text in names.items()]
        if self._shows_rate:  # before the previous run, whose name may fill the line
            entries.insert(len(names) - ("previous" in names), ("dashed", theme.colors.accent, "rate"))
        return entries

    def plot(self) -> None:
        series, colors, last = self._series(), self._colors(), self._last_epoch()
        heights = []
        for name, item in self.curves.items():
            item.setVisible(name in series)
            if name in series:
                epochs, values = series[name].epochs, self._height(series[name].values)
                pixels = self.area.width() * min(epochs[-1] / last, 1)
                x, y = thinned(epochs, values, int(pixels) + 40)
                heights.append((x, y if name != "previous" else np.minimum(y, y[0])))
                if self.zoom.is_active:
                    x, y = thinned(*within(epochs, values, self.shown_ranges[0]), int(self.area.width()) + 40)
                item.setSegmentedLineMode("on" if len(x) > 100 else "off")
                item.setData(x, y, pen=pen(colors[name], 1.5 if name == "previous" else 2))
        low, high = min(np.nanmin(y) for _, y in heights), max(np.nanmax(y) for _, y in heights)
        self._off_the_top = None
        if self._log:
            low, high = np.floor(low), max(high + 0.05, np.floor(low) + 1)
        else:
            top = 101 if self._accuracy else ceiling(heights, self.run.state.epoch) * 1.04 or 1
            self._off_the_top = high if high > top else None
            low, high = -0.008 * top, top  # a curve along zero keeps its whole width
        self.setAccessibleDescription("; ".join(self._highest_texts().values()))
        self.left.configure(log=self._log)
        self.set_ranges((0, last), (low, high))
        self.rate_curve.setVisible(self._shows_rate)
        if self._shows_rate:
            self._plot_rate(last, low if self._log else 0, high)

    def _plot_rate(self, last: int, low: float, high: float) -> None:
        """Plot each epoch's rate, to the end of the run, on a scale of its own that begins at 0."""
        starts = np.unique(np.linspace(0, last - 1, _MOST_POINTS // 2).astype(np.int64))
        rates = rates_after(self.run, starts)
        self._highest_rate = int(starts[rates.argmax()]), float(rates.max())
        heights = low + _RATE_HEIGHT * (high - low) * rates / rates.max()
        self.rate_curve.setSegmentedLineMode("off")  # short segments would each begin the dashes anew
        epochs = np.repeat(np.r_[starts, last], 2)[1:-1]
        self.rate_curve.setData(epochs, np.repeat(heights, 2), pen=pen(theme.colors.accent, 1, dashed=True))

    def _annotate_rate(self, sketch: Sketch) -> None:
        """Write the highest rate above its place, which gives the dashed line its scale."""
        epoch, rate = self._highest_rate
        x = max(self.to_canvas(epoch, 0).x(), self.inside.left() + (95 if self._off_the_top else 0))
        self.flag(sketch, x, self.inside.top(), f"rate {number(rate)}", theme.colors.accent)

    def annotate(self, sketch: Sketch) -> None:
        run, inside = self.run, self.inside
        first_line = inside.top() + (14 if run.method.milestones(run.state) else 0)
        if self._off_the_top and not self.zoom.is_active:
            text = f"↑ from {error_text(self._off_the_top)}"
            self.flag(sketch, inside.left() + 6, first_line, text, theme.colors.muted)
            first_line += 14
        for place, (epoch, changes) in enumerate(groupby(run.changes, lambda change: change.epoch)):
            x = self.to_canvas(epoch, 0).x()
            self.draw_vertical_line(sketch, x, theme.faded(theme.colors.muted, 0.5))
            if len(run.changes) <= 8:
                values = {change.key: change.new for change in changes}
                text = run.experiment.model_copy(update=values).describe(values)
                self.flag(sketch, x, first_line + 14 * (place % 4), text, theme.colors.muted)
        self._annotate_events(sketch)
        if self._shows_rate and not self.zoom.is_active:
            self._annotate_rate(sketch)
        if self._validated and run.state.epoch and not run.method.epochs_each:
            self._annotate_best_epoch(sketch)
        self._annotate_highest(sketch)
        if not run.state.epoch:
            for name, curve in self._series().items():
                start = self.to_canvas(0, self._height(curve.values)[0])
                sketch.box(square(start, 6), self._colors()[name], radius=3)
        if self.pointer is not None and inside.contains(self.pointer):
            self.draw_vertical_line(sketch, self.pointer.x(), theme.colors.border)

    def about(self, point: QPointF) -> str:
        epoch, lines = round(self.to_data(point).x()), []
        for name, curve in self._series().items():
            if epoch <= curve.epochs[-1]:
                value = curve.values[np.abs(curve.epochs - epoch).argmin()]
                lines.append(f"{name} {percent(value) if self._accuracy else error_text(value)}")
        if self._shows_rate and 0 <= epoch <= self._last_epoch():
            lines.append(f"rate {number(rates_after(self.run, np.array([max(epoch - 1, 0)]))[0])}")
        near = self._epochs_shown / 100
        lines += [f"{c.key} {c.old} → {c.new}" for c in self.run.changes if abs(c.epoch - epoch) <= near][:4]
        return "\n".join([f"epoch {epoch:,}", *lines]) if lines else ""

    def move_pointer(self, way: QPointF) -> bool:
        epoch = self.shown_ranges[0][0] if self.pointer is None else self.to_data(self.pointer).x()
        epoch = min(max(round(epoch + way.x() * max(self._epochs_shown / 100, 1)), 0), self._last_epoch())
        self.point_at(QPointF(self.to_canvas(epoch, 0).x(), self.inside.center().y()), by_keys=True)
        return True

    def _annotate_best_epoch(self, sketch: Sketch) -> None:
        inside, epoch, color = self.inside, self.run.state.best.epoch, theme.colors.validation
        x, top = self.to_canvas(epoch, 0).x(), inside.top() + inside.height() * 0.42
        if self._accuracy:  # the lines that state the highest accuracies are below
            top = max(min(top, inside.bottom() - 14 * (len(self._series()) + 3)), inside.top())
        sketch.line(QPointF(x, top), QPointF(x, inside.bottom()), color, 1, dashed=True)
        name, text = stopping_error_name(self.run), f"best: {epoch:,}"
        if self._accuracy or name not in ("error", self.frame.shown_error.name):
            texts = [f"best (lowest {name}): {epoch:,}", f"lowest {name}: {epoch:,}"]
            room = max(x - inside.left(), inside.right() - x)
            text = next((each for each in texts if text_width(each) + 5 <= room), text)
        self.flag(sketch, x, top, text, color)

    def _annotate_highest(self, sketch: Sketch) -> None:
        """Ring the highest point of each accuracy curve, and state them all in the lower right corner."""
        colors, inside = self._colors(), self.inside
        for name, highest in self._highest_accuracies().items():
            point = self.to_canvas(highest.epoch, 100 * highest.accuracy)
            sketch.box(square(point, 8), edge=colors[name], radius=4, width=1.5)
        texts = self._highest_texts()
        if any(text_width(text) > inside.width() for text in texts.values()):
            texts = {
                name: text.replace(": highest", "").replace(" epoch", "") for name, text in texts.items()
            }
            texts = {"heading": "highest, at epoch", **texts}
        bottom = inside.bottom() - (17 if self.run.interventions else 3)
        for place, (name, text) in enumerate(texts.items()):
            width = text_width(text)
            line = QRectF(inside.right() - width - 4, bottom - 14 * (len(texts) - place), width, 14)
            sketch.box(line, theme.faded(theme.colors.card, 0.8), radius=2)
            sketch.text(line, text, RIGHT, None if name in ("heading", "previous") else colors[name])

    def _highest_accuracies(self) -> dict[str, HighestAccuracy]:
        """Return the highest point of each curve, if the curves are of accuracy and training has begun."""
        if not (self._accuracy and self.run.state.epoch):
            return {}
        return {name: highest for name, curve in self._series().items() if (highest := highest_of(*curve))}

    def _highest_texts(self) -> dict[str, str]:
        texts = {name: f"{name}: highest {highest}" for name, highest in self._highest_accuracies().items()}
        if "test" in texts and self.frame.test_curve and self.frame.test_curve.missing_epochs:
            texts["test"] += " (with gaps)"
        return texts

    def _annotate_events(self, sketch: Sketch) -> None:
        """Mark the method's milestones along the top, and the user's interventions along the bottom."""
        run, inside, muted = self.run, self.inside, theme.colors.muted
        interventions = [(mark.epoch, mark.text) for mark in run.interventions if mark.epoch or mark.position]
        for events, y in (
            (run.method.milestones(run.state), inside.top()),
            (interventions, inside.bottom() - 15),
        ):
            next_free_x = inside.left()
            first, last = self.shown_ranges[0]
            shown = [(epoch, text) for epoch, text in events if first <= epoch <= last]
            for epoch, text in shown[:: int(_LEAST_GAP * len(shown) / max(inside.width(), 1)) + 1]:
                x = self.to_canvas(epoch, 0).x()
                self.draw_vertical_line(sketch, x, theme.faded(muted, 0.3), dashed=True)
                if x >= next_free_x and (len(shown) < 4 or x + text_width(text) + 4 < inside.right()):
                    self.flag(sketch, x - 2, y, text, muted)
                    next_free_x = x + text_width(text) + 9

    def _last_epoch(self) -> int:
        return last_epoch_shown(self.run)

    def _series(self) -> dict[str, PlottedCurve]:
        history, ghost = history_with_cuts(self.run), self.frame.project.ghost
        measure = self._measure
        series = {"training": PlottedCurve(history.epochs, history.curve(f"train_{measure}"))}
        if self._validated:
            series["validation"] = PlottedCurve(history.epochs, history.curve(f"validation_{measure}"))
        if test := self.frame.test_curve:
            curves = {"accuracy": test.accuracies, "error": test.errors, "loss": test.losses}
            series["test"] = PlottedCurve(test.epochs, curves[measure])
        if ghost and (measure != "loss" or have_same_loss(ghost.experiment, self.run.experiment)):
            for split in ("validation", "train") if self._validated else ("train",):
                values = ghost.history.curve(f"{split}_{measure}")
                if np.isfinite(values[0]):
                    series["previous"] = PlottedCurve(ghost.history.epochs, values)
                    break
        return series

    def _colors(self) -> dict[str, str]:
        colors = theme.colors
        faint = theme.faded(colors.validation if self._validated else colors.training, colors.ghost_opacity)
        return {
            "training": colors.training,
            "validation": colors.validation,
            "test": colors.test,
            "previous": theme.flattened(faint),
        }

    def _height(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        if self._accuracy:
            return 100 * values
        return np.log10(np.maximum(values, 1e-12)) if self._log else values
