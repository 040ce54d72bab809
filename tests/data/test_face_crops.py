import runpy
import shutil
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pillow_heif
import pytest
from PIL import Image

import mlpsim
from mlpsim.data import loading
from mlpsim.data.faces import detector
from mlpsim.data.faces.crops import SMALL_FACES, crops_setting
from mlpsim.data.faces.detector import MIDDLE, Box, cut_out, find_faces
from mlpsim.data.readers.images import cropping
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.data.snapshots import add_hard_photos, scene, write_snapshots
from tests.data.support import load, settings


def faces_in(picture):
    return find_faces(np.asarray(picture, np.float32) / 255)


@pytest.fixture
def folder(tmp_path, portraits):
    return write_snapshots(tmp_path / "people", portraits, each=4)


@pytest.fixture
def searches():
    with patch.object(cropping, "find_faces", wraps=detector.find_faces) as spy:
        yield spy


@pytest.mark.parametrize(
    ("size", "middle", "height", "tilt"),
    [
        ((640, 480), (500, 100), 50, 0),
        ((240, 320), (120, 200), 110, 0),
        ((320, 240), (42, 52), 100, 0),
        ((320, 240), (160, 120), 260, 0),
        ((320, 240), (200, 120), 120, 14),
        ((320, 240), (200, 120), 120, -32),
    ],
)
def test_a_face_is_found_at_any_place_size_and_tilt(portraits, size, middle, height, tilt):
    portrait = portraits["s5"][0]
    [alone], [box] = faces_in(portrait), faces_in(scene((portrait, middle, height, tilt), size=size))
    scale = height / portrait.height
    offset = complex((alone.x - 0.5) * portrait.width, (alone.y - 0.5) * portrait.height)
    expected = complex(*middle) + scale * offset * np.exp(-1j * np.radians(tilt))
    assert abs(complex(box.x * size[0], box.y * size[1]) - expected) < 0.05 * height
    assert box.side * min(size) == pytest.approx(scale * alone.side * portrait.width, rel=0.1)
    assert box.tilt == pytest.approx(-tilt, abs=6)


def test_a_face_gives_nearly_the_same_crop_wherever_it_is(portraits):
    face = portraits["s5"][0]
    pictures = [face, scene((face, (90, 100), 70)), scene((face, (200, 120), 150, 18))]
    crops = [
        cut_out(np.asarray(each.convert("L"), np.float32) / 255, faces_in(each)[0], (16, 16))
        for each in pictures
    ]
    assert np.corrcoef([crop[2:14, 3:13].ravel() for crop in crops]).min() > 0.85


def test_a_dim_photo_gives_the_same_crop(portraits):
    pixels = np.asarray(portraits["s5"][0], np.float32) / 255
    assert cut_out(0.4 * pixels, MIDDLE, (8, 8)) == pytest.approx(cut_out(pixels, MIDDLE, (8, 8)), abs=1e-5)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (2000, 20), (28, 28)])
def test_a_picture_of_any_shape_may_have_no_face(size):
    pixels = np.full(size, 0.5, np.float32)
    assert find_faces(pixels) == []
    assert cut_out(pixels, MIDDLE, (8, 6)) == pytest.approx(np.full((6, 8), 0.5))


def test_a_photo_is_turned_upright_before_the_search(tmp_path, portraits):
    picture, exif = scene((portraits["s5"][0], (90, 100), 100)), Image.Exif()
    exif[0x0112] = 6
    picture.save(tmp_path / "upright.png")
    picture.rotate(90, expand=True).save(tmp_path / "sideways.png", exif=exif)
    dataset = load(tmp_path, fit="face")
    assert dataset.crops[0].faces and np.array_equal(*dataset.inputs)


@pytest.mark.slow
def test_photos_with_no_face_or_several_are_listed(folder, portraits):
    found = mlpsim.inspect(add_hard_photos(folder, portraits), fit="face")
    assert "No face was found in nobody.jpg, so the middle of the picture is used." in found["notes"]
    assert "Several faces were found in two.jpg, so the most prominent one is used." in found["notes"]
    doubtful = {crop["name"]: crop for crop in found["crops"] if crop["faces"] != 1}
    assert doubtful.keys() == {"nobody.jpg", "two.jpg"}
    assert doubtful["two.jpg"]["x"] == pytest.approx(0.25, abs=0.05)


@pytest.mark.slow
def test_cropping_is_offered_for_snapshots_only(folder, real_data, searches):
    assert SMALL_FACES in load(folder).notes
    assert searches.call_count == 3
    for source in ("images/att_faces.tar.gz", "cmu-faces/faces_4.tar.gz"):
        assert SMALL_FACES not in load(real_data / source).notes
    assert searches.call_count == 3


@pytest.mark.slow
def test_cropping_is_not_offered_for_close_ups_or_other_things(tmp_path, portraits):
    for name, pictures in {
        "near": [p.resize((276, 336)) for p in portraits["s5"]],
        "things": [scene()] * 5,
    }.items():
        (tmp_path / name).mkdir()
        for number, picture in enumerate(pictures):
            picture.save(tmp_path / name / f"{number}.jpg")
        assert SMALL_FACES not in load(tmp_path / name).notes


@pytest.mark.slow
def test_a_fix_is_saved_and_survives_other_settings_with_no_new_search(folder, tmp_path, searches):
    run = new_run({"source": folder, "fit": "face"})
    found, box = run.problem.dataset, Box(0.25, 0.5, 0.4, 10)
    searches.reset_mock()
    with patch.object(cropping, "cut_out", wraps=cut_out) as cuts:
        run = changed_run(run, {"crops": crops_setting({found.crops[2].photo: box})})
    assert cuts.call_count == 1
    assert np.flatnonzero((run.problem.dataset.inputs != found.inputs).any(axis=1)).tolist() == [2]
    save_project(Project(run), tmp_path / "run.mlpsim")
    opened = open_project(tmp_path / "run.mlpsim").run
    assert opened.problem.dataset.crops == run.problem.dataset.crops
    changed = changed_run(opened, {"size": "20x20", "color": True})
    assert changed.problem.dataset.crops[2].box == box and not searches.called
    afresh = loading.load(changed.experiment)
    assert np.array_equal(afresh.inputs, changed.problem.dataset.inputs)


@pytest.mark.parametrize("text", ["abc 1 2", "abc 0.5 0.5 nan 0", "abc 0.5 0.5 900 0", "abc 0 0 1 inf"])
def test_a_bad_fix_is_refused(text):
    with pytest.raises(InputError, match="Crops"):
        settings("people", crops=text)


@pytest.mark.slow
def test_crops_stay_with_their_photos_in_split_folders_and_archives(tmp_path, portraits):
    write_snapshots(tmp_path / "set" / "train", portraits, each=2)
    (tmp_path / "set" / "test" / "s3").mkdir(parents=True)
    scene().save(tmp_path / "set" / "test" / "s3" / "nobody.jpg")
    dataset = load(shutil.make_archive(tmp_path / "set", "gztar", tmp_path / "set"), fit="face")
    assert [name for name, crop in zip(dataset.names, dataset.crops, strict=True) if not crop.faces] == [
        "nobody.jpg"
    ]


def test_the_pictures_of_an_array_are_cropped_as_files_are(tmp_path, portraits, searches):
    pictures = [scene((portraits[name][0], (100, 100), 110)) for name in ("s3", "s4")]
    np.savez(tmp_path / "people.npz", x=np.stack(pictures), y=[0, 1])
    pictures[0].save(tmp_path / "one.png")
    dataset = load(tmp_path / "people.npz", fit="face", size="16x16")
    loading.load(settings(tmp_path / "people.npz", fit="face", size="8x8"), earlier=dataset)
    assert searches.call_count == 2
    assert dataset.inputs[0] == pytest.approx(
        load(tmp_path / "one.png", fit="face", size="16x16").inputs[0], abs=1e-4
    )


def test_cancelling_leaves_most_photos_unsearched(tmp_path, portraits, searches):
    def report(fraction):
        if searches.called:
            raise Cancelled

    with pytest.raises(Cancelled):
        loading.load(settings(write_snapshots(tmp_path / "many", portraits, 4, 10), fit="face"), report)
    assert searches.call_count < 20


@pytest.mark.filterwarnings("ignore:The pictures are in color", "ignore:.*examples")
@pytest.mark.parametrize("color", [False, True])
@pytest.mark.slow
def test_every_export_crops_a_new_photo(folder, tmp_path, portraits, color):
    result = mlpsim.train(folder, fit="face", color=color, epochs=20)
    new, nobody = tmp_path / "new.jpg", tmp_path / "nobody.jpg"
    scene((portraits["s4"][8], (1100, 1300), 500, 10), size=(1500, 2000)).save(new)
    scene().save(nobody)
    expected = result.predict(new)
    assert expected.answers == ["s4"]
    for name in ("model.npz", "model.json", "model.py"):
        result.export(tmp_path / name)
    for name in ("model.npz", "model.json"):
        assert np.array_equal(mlpsim.load(tmp_path / name).predict(new).inputs, expected.inputs)
    with pytest.warns(UserWarning, match="No face was found in nobody.jpg"):
        mlpsim.load(tmp_path / "model.npz").predict(nobody)
    module = runpy.run_path(str(tmp_path / "model.py"))
    assert module["read_photo"](new) == pytest.approx(expected.inputs[0], abs=1e-4)
    assert module["classify"](module["read_photo"](new)) == ["s4"]
    with pytest.warns(UserWarning, match="0 faces were found"):
        module["read_photo"](nobody)


@pytest.mark.filterwarnings("ignore:The pictures are in color", "ignore:.*examples")
@pytest.mark.slow
def test_the_exported_source_reads_heic_on_its_own(folder, tmp_path, portraits):
    mlpsim.train(folder, fit="face", epochs=20).export(tmp_path / "model.py")
    pillow_heif.from_pillow(scene((portraits["s4"][8], (160, 120), 130))).save(tmp_path / "new.HEIC")
    program = "from model import *; print(*classify(read_photo('new.HEIC')))"
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True)
    assert result.stdout.strip() == b"s4"


@pytest.mark.slow
def test_faces_with_glints_on_their_glasses_are_found(portraits):
    for portrait in portraits["s31"]:
        [face] = faces_in(scene((portrait, (200, 120), 110)))
        assert (face.x, face.y) == pytest.approx((0.625, 0.5), abs=0.08)
