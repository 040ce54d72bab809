"""Makes snapshots for tests and benchmarks: portraits pasted at random on cluttered backgrounds."""

import tarfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def read_portraits(archive: Path) -> dict[str, list[Image.Image]]:
    """Return the ten photos of each person in the archive of the ORL faces."""
    portraits: dict[str, list[Image.Image]] = {}
    with tarfile.open(archive) as tar:
        photos = {
            Path(each.name): Image.open(tar.extractfile(each)).copy()
            for each in tar
            if each.name.endswith(".pgm")
        }
    for path in sorted(photos, key=lambda path: (int(path.parent.name[1:]), int(path.stem))):
        portraits.setdefault(path.parent.name, []).append(photos[path])
    return portraits


def clutter(size: tuple[int, int], random: np.random.Generator) -> Image.Image:
    """Return a color picture of overlapping boxes, ellipses and lines."""
    picture = Image.fromarray(random.integers(0, 256, (4, 4, 3), np.uint8)).resize(size)
    draw = ImageDraw.Draw(picture)
    for _ in range(80):
        corner = random.uniform(-0.1, 1, 2) * size
        corners = [*corner, *(corner + random.uniform(0.02, 0.3, 2) * min(size))]
        shape = (draw.rectangle, draw.ellipse, draw.line)[random.integers(3)]
        shape(corners, fill=tuple(random.integers(0, 256, 3).tolist()))
    return picture.filter(ImageFilter.GaussianBlur(0.7))


def paste(
    picture: Image.Image, portrait: Image.Image, center: tuple[float, float], height: float, tilt: float = 0
) -> None:
    """Paste the portrait with its middle at `center`, `height` pixels high and turned by `tilt` degrees."""
    size = round(height * portrait.width / portrait.height), round(height)
    head = portrait.convert("RGBA").resize(size).rotate(tilt, Image.Resampling.BICUBIC, expand=True)
    picture.paste(head, (round(center[0] - head.width / 2), round(center[1] - head.height / 2)), head)


def snapshot(
    portrait: Image.Image, random: np.random.Generator, size: tuple[int, int] = (640, 480)
) -> tuple[Image.Image, tuple[float, float, float]]:
    """Return a snapshot, and the x, y and height in pixels of the portrait in it.

    One in three is upright. The portrait takes 15% to 60% of the short side, and tilts by up to 8 degrees.
    """
    if random.random() < 1 / 3:
        size = size[1], size[0]
    picture = clutter(size, random)
    height = random.uniform(0.15, 0.6) * min(size)
    x, y = (random.uniform(height / 2, side - height / 2) for side in size)
    paste(picture, portrait, (x, y), height, random.uniform(-8, 8))
    return picture, (x, y, height)
