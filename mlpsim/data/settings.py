"""Declares the settings that say which examples to use, and how to prepare them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mlpsim.data.faces.crops import crops_setting, fixed_crops, left_out_photos
from mlpsim.data.tables.settings import Listed, TableSettings
from mlpsim.settings import ANY_CASE, AS_DECIMAL, AS_PARTS, Effect, setting

USUAL_SIZE = (32, 30)
LONGEST_SIDE = 512
COLORS = ("red", "green", "blue")  # the inputs of a color pixel, in their order
Fit = Literal["stretch", "crop", "pad", "face"]
ITSELF = "itself"  # the target of an autoencoder, which gives back the picture that it is given
TYPED = "typed"  # the source of a table that was typed, pasted or edited, and lives in the project alone
FROM_PYTHON = "<python>"  # the source of arrays and data frames, which live there too
WITHOUT_FILES = (TYPED, FROM_PYTHON)


def _without_percent(share: object) -> object:
    return share.removesuffix("%") if isinstance(share, str) else share


Share = Annotated[float, Field(ge=0, le=100), BeforeValidator(_without_percent)]
Side = Annotated[int, Field(ge=2, le=LONGEST_SIDE)]


def _checked_shares(shares: tuple[float, ...]) -> tuple[float, ...]:
    if len(shares) not in (3, 4):
        raise ValueError("it needs three shares, as in 60/20/20, or four for C2FS")
    if abs(sum(shares) - 100) > 1e-6 or shares[0] == 0:
        raise ValueError("the shares must add up to 100, with some for training, as in 60/20/20")
    return shares


def _checked_crops(text: str) -> str | None:
    return crops_setting(fixed_crops(text), left_out_photos(text))


class DataSettings(TableSettings):
    source: str = setting(
        "Source", "Built-in data, or your own table or images.", Effect.READ, default="drawn-faces"
    )
    target: Listed = setting(
        "Target",
        "What the network learns to give: a label of the images, or a table's columns by name or by "
        "number from 1. A table's default is its last column. For any images, the target itself makes an "
        "autoencoder, which learns to reconstruct each picture and needs no labels.",
        Effect.PREPARE,
        default=None,
        unset="auto",
    )
    versus: Listed = setting(
        "One class",
        "Learns this one class against all the rest, such as one person against everybody else.",
        Effect.PREPARE,
        default=None,
        needs=("classes",),
        unset="all classes",
    )
    task: Annotated[Literal["classification", "regression"], ANY_CASE] | None = setting(
        "Task",
        "Whether the target is a class or a number. Text, or at most 20 recurring integers, is a class.",
        Effect.PREPARE,
        default=None,
        choices={"classification": "classes", "regression": "a number"},
        needs=("own data", "numeric target"),
        unset="auto",
    )
    size: Annotated[tuple[Side, Side], AS_PARTS] = setting(
        "Image size",
        "Width × height. Each pixel is an input, so 32 × 30 makes 960. "
        "Pictures in IDX and .npz files keep their own size unless this is changed.",
        Effect.READ,
        default=USUAL_SIZE,
        needs=("sized images",),
        separator=" × ",
    )
    fit: Annotated[Fit, ANY_CASE] = setting(
        "Fit",
        "How an image of other proportions is brought to the size: stretched, cropped to its middle, "
        "or padded with black. Face finds the face in each photo, and crops to that.",
        Effect.READ,
        default="stretch",
        choices={"stretch": "stretch", "crop": "crop", "pad": "pad", "face": "face"},
        needs=("image files",),
    )
    crops: Annotated[str, AfterValidator(_checked_crops)] | None = setting(
        "Crops",
        "The crops that were fixed by hand. Each replaces the face that was found in its photo.",
        Effect.READ,
        default=None,
        needs=("face crops",),
        unset="as found",
    )
    color: bool = setting(
        "Color",
        "Gives each pixel three inputs, for red, green and blue, in place of one for its brightness.",
        Effect.READ,
        default=False,
        needs=("image files",),
    )
    pixels: Annotated[Literal["scaled", "stored"], ANY_CASE] = setting(
        "Pixels",
        "Scaled divides a PGM's values by its own maximum. Stored divides them by 255, "
        "as CMU's facetrain does.",
        Effect.READ,
        default="scaled",
        choices={"scaled": "scaled", "stored": "as stored"},
        needs=("image files",),
    )
    pixel_range: Annotated[tuple[float, float], AS_PARTS] | None = setting(
        "Pixel range",
        "The values that stand for black and white in an array of pictures in Python, such as 0, 16.",
        Effect.READ,
        default=None,
        needs=("picture arrays",),
        unset="auto",
    )
    examples: Annotated[int, Field(ge=8, le=5000)] | None = setting(
        "Examples",
        "How many examples to generate, from 8 to 5,000.",
        Effect.READ,
        default=None,
        needs=("sampled",),
        unset="usual",
    )
    data_noise: Annotated[float, AS_DECIMAL, Field(ge=0, le=2)] | None = setting(
        "Data noise",
        "Standard deviation of the noise that is part of the generated examples; 0 to 0.3 is usual.",
        Effect.READ,
        default=None,
        needs=("sampled",),
        unset="usual",
    )
    extra_views: bool = setting(
        "Extra views",
        "Adds copies of each camera image as if the car were shifted or turned, with the steering that "
        "leads back. A good driver never gives such examples.",
        Effect.READ,
        default=True,
        needs=("roads",),
        place="Data",
    )
    split: Annotated[tuple[Share, ...], AS_PARTS, AfterValidator(_checked_shares)] = setting(
        "Split",
        "Percent for training, validation and test, such as 60/20/20. Each class is divided in the same "
        "proportions. C2FS takes four: training, stopping, selection and test.",
        Effect.PREPARE,
        default=(60, 20, 20),
        needs=("no given split",),
        separator="/",
    )
    train_share: Annotated[Share, Field(gt=0)] = setting(
        "Training share",
        "Percent of the training examples that are used. Vary it in the Compare tab to see how much more "
        "examples help.",
        Effect.PREPARE,
        default=100,
        place="Data more",
    )
    wrong_labels: Share = setting(
        "Wrong labels",
        "Percent of the training examples that are given another class on purpose, to see how that harms "
        "learning. Validation and test examples keep their true classes. Try 10 to 30.",
        Effect.PREPARE,
        default=0,
        needs=("classes",),
        place="Data more",
    )
    group_by: Listed = setting(
        "Keep together",
        "Keeps all examples with the same value of this label, such as one person's, in one split.",
        Effect.PREPARE,
        default=None,
        needs=("no given split", "several labels"),
        unset="nothing",
    )
    validation: str | None = setting(
        "Validation set",
        "A table, folder, archive or list to validate on. The source is then all for training.",
        Effect.READ,
        default=None,
        needs=("files",),
        unset="from the split",
    )
    test: str | None = setting(
        "Test set",
        "A table, folder, archive or list to test on. The source is then all for training.",
        Effect.READ,
        default=None,
        needs=("files",),
        unset="from the split",
    )
    images: str | None = setting(
        "List's images",
        "The folder or archive that holds the images a list names.",
        Effect.READ,
        default=None,
        needs=("a list",),
        unset="auto",
    )
    scale: Annotated[Literal["none", "center", "normalize", "standardize", "pca", "whiten"], ANY_CASE] = (
        setting(
            "Scaling",
            "How the inputs are changed before the network gets them. Center subtracts each input's mean. "
            "Normalize then divides all inputs by one number, so that the image size and contrast do not "
            "matter. Standardize divides each centered input by its own standard deviation. PCA rotates the "
            "inputs onto their principal components, and whiten also gives those the same standard "
            "deviation. All these numbers come from the training examples.",
            Effect.PREPARE,
            default="none",
            choices={
                "none": "none",
                "center": "center",
                "normalize": "normalize",
                "standardize": "standardize",
                "pca": "PCA",
                "whiten": "whiten",
            },
        )
    )
    components: Annotated[int, Field(ge=1)] | None = setting(
        "Components",
        "How many principal components to keep, beginning with those that vary most. 20 to 50 are enough "
        "for faces.",
        Effect.PREPARE,
        default=None,
        needs=("principal axes",),
        unset="all",
    )
    data_seed: Annotated[int, Field(ge=0, lt=2**32)] = setting(
        "Data seed",
        "A whole number that decides the random split, any wrong labels and any generated examples.",
        Effect.PREPARE,
        default=0,
    )

    def asks_for_autoencoder(self, labels: Iterable[str] = ()) -> bool:
        """Return whether the target is the picture itself. A label or column of that name comes first."""
        is_asked = (self.target or "").strip().casefold() == ITSELF
        return is_asked and ITSELF not in (name.strip().casefold() for name in labels)

    @property
    def channels(self) -> int:
        """Return the number of inputs that each pixel of an image file becomes."""
        return len(COLORS) if self.color else 1
