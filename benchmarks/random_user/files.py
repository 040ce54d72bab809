"""The files that the random user finds lying about."""

from pathlib import Path

import numpy as np
from PIL import Image


def furnish(folder: Path) -> None:
    """Files to open, sound and not. What the user saves joins them."""
    noise = np.random.default_rng(0)
    (folder / "empty").mkdir(parents=True)
    for kind in ("cats", "dogs", "owls"):
        (folder / "photos" / kind).mkdir(parents=True)
        for number in range(6):
            photo = Image.fromarray(noise.integers(0, 256, (6, 8, 3), dtype=np.uint8))
            photo.save(folder / "photos" / kind / f"{number}.png")
    photo.save(folder / "photo.png")
    rows = noise.normal(size=(40, 3)).round(2)
    texts = {
        "classes.csv": "a,b,c,kind\n"
        + "".join(f"{a},{b},{'uv'[int(c > 0)]},{'xy'[int(a > b)]}\n" for a, b, c in rows),
        "curve.csv": "x,y\n" + "".join(f"{a},{a * a + b / 9:.3f}\n" for a, b, _ in rows),
        "gaps.csv": "a;b;same;kind\n1,5;?;1;x\n;2;1;y\n3;4;1;x\n5;6;1;z\n7;8;1;\n",
        "two.csv": "0,0\n1,1\n",
        "nothing.txt": "",
        "damaged.mlpsim": "PK\x03\x04 and no more",
        "notes.md": "# Not a walkthrough\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
