"""What each unit adds to each output's net input."""

import numpy as np

from mlpsim.experiment.hidden_space.net_input_terms import strongest, terms
from mlpsim.experiment.hidden_space.unit_layers import unit_layers
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.hidden_space.term_table import TermTable

_LEAST_WIDTH = 40  # of a column


class VotesView(TermTable):
    zoomable = True
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return "Votes", "output × weight; blue for, orange against"

    def draw(self, sketch: Sketch) -> None:
        frame = self.frame
        sums = terms(frame.evaluation, frame.inputs, unit_layers(frame.evaluation)[-1])
        first = next(iter(np.flatnonzero(sums.columns == self.selected).tolist()), None)
        fitting = max(int(0.75 * self.area.width() // _LEAST_WIDTH), 1)
        shown, room = strongest(sums.values, fitting, first), self.area
        if len(shown) < len(sums.columns):
            room = room.adjusted(0, 0, 0, -14)
            note = self.area.adjusted(0, room.height(), 0, 0)
            sketch.text(note, f"the highest {len(shown)} of {len(sums.columns)} outputs")
        self.draw_terms(sketch, room, sums, shown)
