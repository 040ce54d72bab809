"""Inside: one answer explained."""

from mlpsim.gui.pages.page import Absence, Page

PAGE = Page(lambda _: Absence("", ()))
