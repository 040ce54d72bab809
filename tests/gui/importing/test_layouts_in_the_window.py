from tests.data.support import write_files
from tests.data.test_layouts import PETS, named


def test_a_contests_folder_loads_and_says_what_is_set_aside(user, tmp_path):
    write_files(tmp_path / "pets", named("train/{c}.{n}.png", "test1/{i}.png", each=10))
    user.drop(tmp_path / "pets")
    user.settle()
    assert (user.run.problem.coding.classes, len(user.run.problem.dataset)) == (PETS, 20)
    assert "is set aside with its 20 images" in user.notice
