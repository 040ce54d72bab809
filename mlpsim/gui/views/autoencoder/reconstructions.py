"""Pictures beside their reconstructions, and the pixels at which those go wrong."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from mlpsim.data.scaling import Floats
from mlpsim.experiment.autoencoder.codes import ExploredCode, reconstructed, rmse
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, pixel_text
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.captioned import Captioned, draw_captioned
from mlpsim.gui.views.drawing.sketch import Sketch, fitted
from mlpsim.gui.views.examples.gallery import ExamplesView
from mlpsim.gui.views.network.tiles import cell_at

_CAPTION_HEIGHT = 20
_MOST_SAMPLED_VALUES = 250_000


def explored_code(frame: Frame) -> ExploredCode:
    return ExploredCode(frame.evaluation, frame.display, frame.example, frame.inputs)


def photo_of(frame: Frame, pixels: Floats) -> QImage:
    """Return a row of pixels as a picture of the data's size."""
    assert frame.problem.dataset.image_size
    return scale.photo(pixels, frame.problem.dataset.image_size)


def pixel_spot(frame: Frame, name: str, rect: QRectF, pixels: Floats) -> Spot:
    """Return a spot over a picture, which tells the value of the pixel under the pointer."""
    picture = pixels.reshape(*frame.problem.dataset.image_shape[:2], -1).squeeze()

    def about(point: QPointF) -> str:
        row, column = cell_at(rect, point, picture.shape)
        return f"{name}, row {row + 1} column {column + 1}: {pixel_text(picture[row, column])}"

    return Spot(name, rect, about)


class ReconstructionsView(ExamplesView):
    """Lists the examples in a fixed order, so that each can be watched as the network learns."""

    def heading(self) -> tuple[str, str]:
        return "Reconstructions", "each picture beside its reconstruction; click one to select it"

    def cell_size(self) -> tuple[float, float]:
        room = self.area.height() - self.banner_height
        height = room / max(round(room / 90), 1)
        width = 2 * min((height - _CAPTION_HEIGHT) * self._aspect, 150) + 12
        return max(min(width, self.area.width() - 10), 80), height

    def draw_photo(self, sketch: Sketch, index: int, rect: QRectF) -> QRectF:
        pixels = self.frame.problem.dataset.inputs[self.rows[index]]
        outputs = reconstructed(self.frame.evaluation, pixels)
        pair = fitted(2 * self._aspect, rect.adjusted(6, 3, -6, 3 - _CAPTION_HEIGHT))
        half = pair.width() / 2
        sketch.image(pair.adjusted(0, 0, -half - 0.5, 0), photo_of(self.frame, pixels))
        sketch.image(pair.adjusted(half + 0.5, 0, 0, 0), photo_of(self.frame, outputs))
        line = QRectF(rect.left(), pair.bottom() + 3, rect.width(), 13)
        sketch.text(line, f"RMSE {number(rmse(pixels, outputs), 2)}")
        return pair

    @property
    def _aspect(self) -> float:
        height, width = self.frame.problem.dataset.image_shape[:2]
        return width / height


class ReconstructionView(Canvas):
    """Shows the selected picture, with whatever was done to it, beside what the network makes of it."""

    zoomable = True

    def heading(self) -> tuple[str, str]:
        return "Reconstruction", ""

    def draw(self, sketch: Sketch) -> None:
        outputs = reconstructed(self.frame.evaluation, self.frame.inputs)
        detail = f"RMSE {number(rmse(self.frame.inputs, outputs), 2)}"
        self.draw_beside_picture(sketch, outputs, "reconstruction", detail)

    def draw_beside_picture(self, sketch: Sketch, outputs: Floats, caption: str, detail: str) -> None:
        frame, name = self.frame, "altered picture" if self.frame.probe else "selected picture"
        pictures = [
            Captioned(photo_of(frame, frame.inputs), name),
            Captioned(photo_of(frame, outputs), caption, detail),
        ]
        first, second = draw_captioned(sketch, self.area.adjusted(2, 2, -2, 0), pictures)
        self.spots += [
            pixel_spot(frame, name, first, frame.inputs),
            pixel_spot(frame, caption, second, outputs),
        ]


class DecodedView(ReconstructionView):
    """Shows the picture that the code decodes to, which follows the code as the user moves it."""

    def heading(self) -> tuple[str, str]:
        return "Decoded", "the picture that the code gives"

    def draw(self, sketch: Sketch) -> None:
        code = explored_code(self.frame)
        if code.is_moved:
            self.draw_beside_picture(sketch, code.decoded, "decoded from", "your code")
        else:
            super().draw(sketch)


class PixelErrorsView(Canvas):
    """Shows the RMSE at each pixel, beside the mean picture. It stands in for the confusion matrix."""

    throttle_redraw = True
    zoomable = True

    def heading(self) -> tuple[str, str]:
        sampled = len(self._pictures) < len(self.frame.evaluation.part)
        return "Pixel errors", f"over {len(self._pictures):,} of the examples" if sampled else ""

    def prepare(self, frame: Frame) -> None:
        pictures = frame.evaluation.part.truth
        most = max(_MOST_SAMPLED_VALUES // pictures.shape[1], 20)
        self._pictures = pictures[frame.evaluation.worst_first[:most]]

    def draw(self, sketch: Sketch) -> None:
        frame, pictures = self.frame, self._pictures
        squares = (reconstructed(frame.evaluation, pictures) - pictures) ** 2
        errors = np.sqrt(
            squares.reshape(len(squares), *frame.problem.dataset.image_shape[:2], -1).mean((0, 3))
        )
        limit, mean = float(errors.max()) or 1.0, pictures.mean(axis=0)
        shown = [
            Captioned(photo_of(frame, mean), "mean picture"),
            Captioned(scale.heatmap(errors, limit), "RMSE"),
        ]
        first, second = draw_captioned(sketch, self.area.adjusted(2, 2, -2, -18), shown)
        colors = scale.heatmap(np.linspace(0, 1, 64)[None], 1)
        sketch.color_bar(self.area.bottomRight() - QPointF(2, 8), colors, "0", number(limit, 2), 60)
        spot = partial(pixel_spot, frame)
        self.spots += [spot("mean", first, mean), spot("RMSE", second, errors)]
