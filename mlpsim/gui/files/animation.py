"""The learning as an animated GIF."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.files.figures import view_png
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.figure_size import FigureSize
from mlpsim.storage.report import PIXEL_RATIO

_MOST_FRAMES = 48
_SIZE = (480, 340)
_MOST_PIXELS = 1920 * 1080  # all frames are held in memory
_MILLISECONDS, _LAST_MILLISECONDS = 120, 2000


def write_animation(
    workspace: Workspace,
    views: Sequence[str],
    path: Path,
    report: Report = no_report,
    on_window_thread: Callable[[Callable[[], bytes], Report, float], bytes] = lambda draw, *_: draw(),
    size: FigureSize | None = None,
) -> None:
    """Write `views` side by side, from the first weights to now. The eventful early epochs go slowest."""
    run, moment = workspace.run, None
    frames: list[Image.Image] = []
    if not run.state.epoch:
        raise InputError("There is no learning to show yet. Train first.")
    if size and size.width * size.height > _MOST_PIXELS:
        raise InputError("An animation can have at most as many pixels as 1920x1080. Choose a smaller size.")
    check_writable(path)
    epochs = np.unique(np.round(np.linspace(0, 1, _MOST_FRAMES) ** 2 * run.state.epoch)).astype(int).tolist()
    for epoch in epochs:
        report(done := len(frames) / len(epochs))
        moment = rewound(run, epoch, moment)
        past = Workspace(replace(workspace.project, run=moment))
        past.display = workspace.display.updated({"weights": "current"})
        if moment.problem is run.problem:
            past.select_example(workspace.example)
        drawings = [partial(view_png, past, name, size or _SIZE) for name in views]
        pngs = [on_window_thread(draw, report, done) for draw in drawings]
        frames.append(_side_by_side(pngs, reduction=1 if size else PIXEL_RATIO))
    durations = [*[_MILLISECONDS] * (len(frames) - 1), _LAST_MILLISECONDS]
    with replacing(path) as stream:
        frames[0].save(
            stream,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=durations,
            loop=0,
            comment="Drawn by mlpsim",
        )
        report(1)  # the last chance to cancel, before the old file goes


def _side_by_side(pngs: Sequence[bytes], reduction: int) -> Image.Image:
    parts = [Image.open(io.BytesIO(png)).convert("RGB").reduce(reduction) for png in pngs]
    return Image.fromarray(np.hstack([np.asarray(part) for part in parts])).quantize(dither=Image.Dither.NONE)
