"""What the window remembers from one launch to the next."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from mlpsim.errors import InputError
from mlpsim.experiment import pace
from mlpsim.storage.atomic import replacing
from mlpsim.storage.folders import config_folder

MOST_RECENT = 10


class Preferences(BaseModel):
    geometry: str = ""  # Qt's own record, in base 64
    splitters: dict[str, list[int]] = {}
    hidden_views: dict[str, list[str]] = {}  # by the arrangement's name
    builder_shown: bool = True
    # What a lecture shows. The last three take the place of the run's controls on the Classics tab.
    pinned: list[str] = [
        "train",
        "step",
        "restart",
        "epoch",
        "caption",
        "play",
        "step-exhibit",
        "reset-exhibit",
    ]
    lecture_zoom: float | None = Field(default=None, ge=0.5, le=3)  # None suits the screen
    figure_size: str = "1920x1080"  # as it was last typed or chosen for a figure
    figure_text_size: str = ""  # empty for one that suits the size
    recent: list[Path] = []
    dark: bool | None = None  # None follows the system
    zoom: float = Field(default=1.0, ge=0.5, le=3)
    speed: int = Field(default=pace.USUAL, ge=pace.SLOWEST, le=pace.FLAT_OUT)
    welcomed: bool = False
    walkthroughs: list[Path] = []  # the user's own, the latest first

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return cls.model_validate_json((config_folder() / "window.json").read_bytes())
        except (OSError, ValidationError):
            return cls()

    def save(self) -> None:
        # A lab's home folders may be read-only, which must not keep the window from closing.
        with suppress(InputError), replacing(config_folder() / "window.json", make_folder=True) as stream:
            stream.write(self.model_dump_json(indent=1).encode())

    def remember(self, path: Path) -> None:
        self.recent = [path, *(other for other in self.recent if other != path)][:MOST_RECENT]
        self.save()  # after a crash is when it is wanted most
