"""Pictures in color: the note when it is discarded, learning from it, and every view of it."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTabBar

import mlpsim
from mlpsim.data.readers.images.color import COLOR_DISCARDED
from mlpsim.experiment.view_options.display import TABS

EQUALLY_BRIGHT = {"red": (200, 60, 60), "green": (40, 141, 60)}


def noisy_pictures(color, count=20):
    noise = np.random.default_rng(list(color)).normal(0, 12, (count, 12, 16, 1))
    return np.clip(noise + color, 0, 255).astype(np.uint8)


@pytest.fixture
def folder(tmp_path):
    for name, color in EQUALLY_BRIGHT.items():
        (tmp_path / "fruit" / name).mkdir(parents=True)
        for number, pixels in enumerate(noisy_pictures(color)):
            Image.fromarray(pixels).save(tmp_path / "fruit" / name / f"{number}.{('png', 'jpg')[number % 2]}")
    return tmp_path / "fruit"


def test_discarding_color_is_noted_only_when_there_is_some(folder):
    assert COLOR_DISCARDED in mlpsim.inspect(folder)["notes"]
    assert COLOR_DISCARDED not in mlpsim.inspect(folder, color=True)["notes"]
    for path in folder.glob("*/*"):
        Image.open(path).convert("L").convert("RGB").save(path)
    assert COLOR_DISCARDED not in mlpsim.inspect(folder)["notes"]


@pytest.mark.parametrize("channels_first", [False, True])
def test_an_array_keeps_its_color(tmp_path, channels_first):
    pictures = np.concatenate([noisy_pictures(color) for color in EQUALLY_BRIGHT.values()])
    stored = np.moveaxis(pictures, 3, 1) if channels_first else pictures
    np.savez(tmp_path / "fruit.npz", X=stored, y=np.repeat(list(EQUALLY_BRIGHT), 20))
    assert COLOR_DISCARDED in mlpsim.inspect(tmp_path / "fruit.npz")["notes"]
    result = mlpsim.train(tmp_path / "fruit.npz", color=True)
    assert result.summary()["inputs"] == 12 * 16 * 3
    assert result.predict(pictures / 255).answers == ["red"] * 20 + ["green"] * 20


@pytest.mark.parametrize("name", ["fruit.mlpsim", "fruit.npz", "fruit.json"])
def test_a_stored_network_reads_new_photos_in_color(folder, tmp_path, name):
    result = mlpsim.train(folder, color=True)
    assert result.score("test")["accuracy"] == 1
    (result.save if name.endswith(".mlpsim") else result.export)(tmp_path / name)
    for kind, color in EQUALLY_BRIGHT.items():
        Image.fromarray(noisy_pictures(color, 21)[-1]).resize((90, 70)).save(tmp_path / "new.png")
        assert mlpsim.load(tmp_path / name).predict(tmp_path / "new.png").answers == [kind]


def test_the_window_learns_color_and_draws_the_weights_in_it(user, folder):
    user.drop(folder)
    user.click("color")
    user.type("hidden", 2)
    user.train()
    assert user.run.score("validation").accuracy == 1
    tile = next(spot for spot in user.view("network").spots if spot.name == (0, 0))
    shade = QColor(user.picture("network").pixel(tile.rect.center().toPoint()))
    assert (shade.red() - 128) * (shade.green() - 128) < 0  # it weighs red against green
    assert abs(shade.red() - shade.green()) > 60
    assert "green" in user.hover("network", tile.name)


@pytest.mark.parametrize(
    "settings", [{}, {"rule": "rprop"}, {"method": "cascade"}, {"method": "c2fs", "size": "4x3"}]
)
@pytest.mark.slow
def test_every_view_draws_color_pictures_and_answers_to_the_pointer(user, folder, settings):
    user.start(**{"source": folder, "color": True, "size": "8x6", "epochs": 30, **settings})
    user.train()
    tabs = user.window.findChild(QTabBar, "tab")
    pointed_at = 0
    for tab in range(len(TABS)):
        tabs.setCurrentIndex(tab)
        user.settle()
        sections = [bar for bar in user.window.findChildren(QTabBar, "section") if bar.isVisible()]
        for section in range(sections[0].count() if sections else 1):
            if sections:
                sections[0].setCurrentIndex(section)
            user.settle()
            for name, card in user.window.tabs.cards.items():
                for spot in list(user.view(name).spots)[:3] if card.isVisible() else []:
                    user.hover(name, spot.rect.bottomRight() * 0.999)
                    pointed_at += 1
    assert pointed_at > 20
