"""Snapshots for the tests of cropping, with real faces pasted on cluttered backgrounds."""

import numpy as np

from benchmarks.snapshots import clutter, paste, snapshot

SIZE = (320, 240)


def scene(*heads, size=SIZE):
    """Return clutter with each head, given as a portrait, a middle, a height and perhaps a tilt, on it."""
    picture = clutter(size, np.random.default_rng(1))
    for head in heads:
        paste(picture, *head)
    return picture


def write_snapshots(folder, portraits, people=2, each=5):
    """Write a subfolder of snapshots for each person."""
    random = np.random.default_rng(0)
    for person in [f"s{number + 3}" for number in range(people)]:
        (folder / person).mkdir(parents=True)
        for number, portrait in enumerate(portraits[person][:each]):
            snapshot(portrait, random, SIZE)[0].save(folder / person / f"{person}-{number}.jpg")
    return folder


def add_hard_photos(folder, portraits):
    """Add a photo with no face, and one with a large face on the left and a smaller one on the right."""
    scene().save(folder / "s3" / "nobody.jpg")
    heads = (portraits["s4"][6], (80, 120), 130), (portraits["s3"][6], (240, 120), 100)
    scene(*heads).save(folder / "s4" / "two.jpg")
    return folder
