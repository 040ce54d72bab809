"""The Prune tab's controls."""

import math
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from mlpsim.experiment import pruning
from mlpsim.experiment.outcome import kept_weights
from mlpsim.experiment.run import Run
from mlpsim.experiment.view_options.pruning import AUTO, ORDER_CHOICES
from mlpsim.gui.numbers import error_text, percent
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.pruning.controller import PruningController
from mlpsim.gui.widgets import ElidedLabel, Slider, column, label, named, option_list, row, tip
from mlpsim.gui.wrapping_row import WrappingRow
from mlpsim.learning.pruning.surgeon import why_too_large
from mlpsim.learning.state import Scores

_SATURATED = "A cascade's units are saturated, so even important weights can have a low saliency. Try auto."


class PruneBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        controller = self._controller = PruningController(session)
        self._drag = object()
        self._order, self._goal = option_list("prune_order"), self.add_option_list("prune_goal")
        self._order.chosen.connect(lambda name: session.attempt(partial(self._controller.choose_order, name)))
        about = "Drag to remove weights in this order, and back to restore them."
        self._slider = named(Slider(1), "remove", "Weights removed", about)
        self._slider.sliderPressed.connect(self._begin_drag)
        self._slider.sliderReleased.connect(session.announce)
        self._slider.valueChanged.connect(self._slide)
        self._share = named(label(role="heading"), "share-removed")
        self._scores = named(ElidedLabel(), "pruned-scores")
        self._caveat = named(label(_SATURATED, "muted", wrap=True), "prune-caveat")
        self._retrain = self.add_button("retrain", "Retrain", controller.retrain, "")
        about = "Removes a fifth of the remaining weights, retrains, and repeats until the chosen goal."
        self._loop = self.add_button("prune-loop", "Prune and retrain", controller.prune_and_retrain, about)
        self._undo = self.add_button("prune-undo", "Undo", controller.undo, "Takes back the last change.")
        rank = partial(controller.keep_ranked, again=True)
        self._rank = self.add_button("rank", "Rank", rank, "Computes the saliencies.")
        by = named(QWidget(), "remove-by")
        row(label("Remove by"), self._order, on=by)
        first = WrappingRow(by, self._slider, self._share, spacing=8, grow=self._slider)
        second = WrappingRow(self._retrain, self._loop, self._goal, self._undo, self._rank)
        column(first, second, self._scores, self._caveat, on=self, spacing=5, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        controller, frame = self._controller, self.session.frame
        uncut = pruning.analysis_before_cut(frame.run).network
        if frame.display.prune_order == "obs" and why_too_large(uncut):
            self.session.show({"prune_order": AUTO})  # it was chosen for another network
        controller.keep_ranked()
        run, order = frame.run, self.session.frame.display.prune_order
        total, gone = pruning.original(run), pruning.removed(run)
        if not self._slider.isSliderDown():  # even a new text in the list would resize the slider
            self._order.offer_unless_open(_order_choices(run, order), order)
            with QSignalBlocker(self._slider):
                self._slider.setMaximum(total)
                self._slider.setSingleStep(max(round(total / 100), 1))
                self._slider.setPageStep(max(round(total / 10), 1))
                self._slider.setValue(gone if controller.pending_count is None else controller.pending_count)
        self._share.setText(f"{gone / max(total, 1):.0%} removed")
        self._share.setMinimumWidth(self._share.fontMetrics().horizontalAdvance("100% removed") + 4)
        self._scores.say(*_score_texts(run))
        has_frozen_units = run.method.views == "cascade" and len(run.final_network.layers) > 1
        self._caveat.setVisible(has_frozen_units and order in ("obd", "obs"))
        epochs = pruning.retraining_epochs(run)
        self._retrain.setToolTip(tip(f"Trains the weights that are left for {epochs:,} more epochs."))
        self._slider.setEnabled("remove" not in frame.locked)
        self._order.setEnabled("remove-by" not in frame.locked)
        self._retrain.setEnabled("retrain" not in frame.locked and gone > 0 and not controller.busy)
        self._loop.setEnabled("prune-loop" not in frame.locked and not controller.busy)
        self._goal.setEnabled("prune-loop" not in frame.locked)
        self._undo.setEnabled(frame.can_undo and gone > 0)
        self._rank.setVisible(controller.ranking_cancelled)

    def _begin_drag(self) -> None:
        self._drag = object()

    def _slide(self, count: int) -> None:
        gesture = self._drag if self._slider.isSliderDown() else None
        self.session.attempt(partial(self._controller.remove, count, gesture))
        self.session.announce()


def _order_choices(run: Run, chosen: str) -> dict[str, str]:
    """Return the orders to offer. Once auto has removed weights, its entry says which order it took."""
    taken = pruning.pruning_history_of(run).order
    if chosen != AUTO or taken not in pruning.AUTO_ORDERS:
        return ORDER_CHOICES
    return ORDER_CHOICES | {AUTO: f"auto: {ORDER_CHOICES[taken]}"}


def _score_texts(run: Run) -> tuple[str, str]:
    """Say how the kept weights did before any pruning and do now, in full and in brief.

    It measures what the run bar does, which however shows the last weights until they are pruned.
    """
    past, validated = pruning.pruning_history_of(run), len(run.problem.validation) > 0
    split, classes = "validation" if validated else "train", bool(run.problem.coding.classes)

    def figure(scores: Scores) -> str:
        if classes:
            return percent(getattr(scores, f"{split}_accuracy"))
        return error_text(math.sqrt(2 * getattr(scores, f"{split}_error") / run.final_network.sizes[-1]))

    name = f"{'Validation' if validated else 'Training'} {'accuracy' if classes else 'RMSE'}"
    now = figure(pruning.kept_scores(run))
    if past.first.network is run.final_network:
        return f"{name} {now} with the {kept_weights(run)}. Pruning starts from these.", f"{name} {now}"
    before = figure(past.first.scores)
    return f"{name} {before} before pruning, and {now} now.", f"{name} {before} → {now}"
