"""Pictures without labels become an autoencoder, which then reconstructs new ones."""

import numpy as np
from PIL import Image

from mlpsim.gui.prediction.answers_dialog import AnswersDialog


def write_pictures(folder, count, seed):
    folder.mkdir()
    for number, pixels in enumerate(np.random.default_rng(seed).integers(0, 255, (count, 3, 3), np.uint8)):
        Image.fromarray(pixels).resize((32, 30)).save(folder / f"{number}.png")
    return folder


def test_the_import_dialog_offers_an_autoencoder_and_new_pictures_are_reconstructed(importer, tmp_path):
    user = importer.user
    user.drop(write_pictures(tmp_path / "photos", 20, seed=0))
    assert "for an autoencoder" in user.notice
    user.session.notice.apply_cure()
    importer.settle()
    assert "for an autoencoder" in importer.trouble
    importer.set("target", "itself")
    assert "an autoencoder learns" in importer.summary
    importer.use()
    user.train_for(5)
    user.drop(*write_pictures(tmp_path / "new", 2, seed=1).iterdir())
    dialog = user.window.findChild(AnswersDialog)
    assert dialog.score.text().startswith("The RMSE is")
    assert dialog.table.horizontalHeaderItem(1).text() == "Reconstruction"
    assert not dialog.table.item(0, 1).icon().isNull()
