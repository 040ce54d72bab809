"""What each unit adds to each output's net input."""

import numpy as np

from mlpsim.experiment.hidden_space.net_input_terms import strongest, terms
from mlpsim.experiment.hidden_space.unit_layers import tiers
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.hidden_space.ledger import LedgerCanvas, columns_that_fit


class VotesView(LedgerCanvas):
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return "Votes", "output × weight; blue for, orange against"

    def draw(self, sketch: Sketch) -> None:
        frame = self.frame
        found = terms(frame.evaluation, frame.inputs, tiers(frame.evaluation)[-1])
        first = next(iter(np.flatnonzero(found.columns == self.selected).tolist()), None)
        shown, room = strongest(found.values, columns_that_fit(self.area.width()), first), self.area
        if len(shown) < len(found.columns):
            room = room.adjusted(0, 0, 0, -14)
            note = self.area.adjusted(0, room.height(), 0, 0)
            sketch.text(note, f"the highest {len(shown)} of {len(found.columns)} outputs")
        self.draw_ledger(sketch, room, found, shown)
