"""Colors, font and zoom, and the style sheet made from them."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib.resources import files
from string import Template
from typing import ParamSpec, TypeVar, cast

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication

ZOOMS = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0)
TEXT_SIZE = 13
PREFERRED_FAMILY = "Inter"  # where it is not installed, the system's own font is used
# Okabe and Ito's palette, begun with the two ends of the weight scale.
CLASS_COLORS = ("#e36c0a", "#1f78c8", "#009e73", "#cc79a7", "#c9b700", "#56b4e9", "#8c564b", "#7f7f7f")


@dataclass(frozen=True)
class Colors:
    window: str
    card: str
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str  # a faint accent, behind what is hovered or announced
    spotlight: str
    training: str
    validation: str
    test: str
    wrong: str
    wrong_tint: str
    negative: str
    zero: str
    positive: str
    ghost_opacity: float  # a faint line is lost sooner on a dark card


LIGHT = Colors(
    window="#f3f4f6", card="#ffffff", border="#d9dde3", grid="#eceef1", text="#1b1f27", muted="#5b6472",
    accent="#2563eb", on_accent="#ffffff", tint="#e9f0fe", training="#2b2f38", validation="#0b9470",
    wrong="#c4161c", wrong_tint="#fdeeee", negative="#e36c0a", zero="#f4f4f4", positive="#1167b8",
    test="#9333ea", spotlight="#a21caf", ghost_opacity=0.4,
)  # fmt: skip
DARK = Colors(
    window="#15171c", card="#1f2229", border="#383d48", grid="#2b2f38", text="#e8eaee", muted="#9ba4b2",
    accent="#6b9bff", on_accent="#0d1526", tint="#25304a", training="#e1e4ea", validation="#35cfa0",
    wrong="#ff8585", wrong_tint="#3c2327", negative="#ff9440", zero="#2a2d34", positive="#55aaff",
    test="#c79bff", spotlight="#e879f9", ghost_opacity=0.58,
)  # fmt: skip

# The application has one look, so these are read from everywhere and set only by `apply`.
colors = LIGHT
zoom = 1.0
line_scale = 1.0  # by which lines are thicker than the zoom alone would make them
# Qt restyles the widgets from a list that it makes beforehand, and crashes if one is destroyed meanwhile.
is_restyling = False

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_clear_font_caches: list[Callable[[], None]] = []


def application() -> QApplication:
    instance = QApplication.instance()
    assert isinstance(instance, QApplication)
    return instance


def px(length: float) -> int:
    """Return a length in pixels at the present zoom."""
    return round(length * zoom)


def largest_zoom(room: QSize, needed: QSize) -> float:
    """Return the largest of the zooms at which the `needed` size fits the room, and at least 1."""
    most = min(room.width() / needed.width(), room.height() / needed.height())
    return max(each for each in ZOOMS if each <= max(most, 1))


def font(size: float = TEXT_SIZE, bold: bool = False) -> QFont:
    chosen = QFont(QApplication.font())
    chosen.setPixelSize(round(size))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Windows would round each letter's width to whole pixels, and a zoomed view would enlarge that rounding.
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return chosen


def cached_for_font(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Cache the results of a function that measures text, until `apply` sets the typeface again."""
    cached = lru_cache(4096)(function)
    _clear_font_caches.append(cached.cache_clear)
    return cast("Callable[_Arguments, _Result]", cached)


@cached_for_font
def font_and_metrics(size: float, bold: bool) -> tuple[QFont, QFontMetricsF]:
    """Return a shared font and its metrics, for views that write hundreds of texts. Never change them."""
    return font(size, bold), QFontMetricsF(font(size, bold))


def faded(color: str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


def flattened(color: QColor) -> str:
    """Return the opaque color that a faded one makes on a card. Opaque lines draw much faster."""
    card, share = QColor(colors.card), color.alphaF()
    parts = ((color.red(), card.red()), (color.green(), card.green()), (color.blue(), card.blue()))
    return QColor(*(round(share * own + (1 - share) * behind) for own, behind in parts)).name()


def class_color(number: int) -> str:
    return CLASS_COLORS[number % len(CLASS_COLORS)]


def apply(dark: bool, new_zoom: float, styled: bool = True) -> None:
    """Set the application's look. Widgets are made much faster before it is `styled`, so that can wait."""
    global colors, zoom, is_restyling
    colors, zoom = DARK if dark else LIGHT, new_zoom
    sheet = _style_sheet()
    if styled and sheet == application().styleSheet():
        return
    is_restyling = True
    try:
        _restyle(sheet if styled else None)
    finally:
        is_restyling = False


def _restyle(sheet: str | None) -> None:
    app = application()
    app.setStyleSheet("")  # replacing one sheet by another takes three times as long
    if app.style().name() != "fusion":
        app.setStyle("Fusion")
    base = font(px(TEXT_SIZE))
    base.setFamily(_family())
    app.setFont(base)
    for clear in _clear_font_caches:
        clear()
    app.setPalette(_palette())
    if sheet:
        app.setStyleSheet(sheet)


def _family() -> str:
    if QFontDatabase.hasFamily(PREFERRED_FAMILY):
        return PREFERRED_FAMILY
    own = QApplication.font()
    # Under Wine the system names a font that it lacks, and Qt may take a typewriter face in its place.
    if not QFontDatabase.hasFamily(own.family()) and QFontInfo(own).fixedPitch():
        return next(filter(QFontDatabase.hasFamily, ("DejaVu Sans", "Liberation Sans")), own.family())
    return own.family()


def _style_sheet() -> str:
    template = Template(files("mlpsim_resources").joinpath("style.qss").read_text(encoding="utf-8"))
    return template.substitute(
        asdict(colors),
        family=_family(),
        disabled=flattened(faded(colors.muted, 0.55)),
        splitter_gap=px(9),
        **{f"px{n}": f"{px(n)}px" for n in range(1, 300)},
    )


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colors.card), QColor(colors.window))
    roles = {
        colors.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        colors.card: (role.Base, role.Button, role.ToolTipBase),
        colors.window: (role.Window, role.AlternateBase),
        colors.accent: (role.Highlight, role.Link, role.Accent),
        colors.muted: (role.PlaceholderText,),
    }
    for color, colored in roles.items():
        for each in colored:
            palette.setColor(each, QColor(color))
    palette.setColor(role.HighlightedText, QColor(colors.on_accent))
    for each in (role.WindowText, role.Text, role.ButtonText, role.PlaceholderText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(colors.muted, 0.6))
    return palette
