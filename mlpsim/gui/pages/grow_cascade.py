"""The Grow tab for cascade correlation."""

from mlpsim.gui.pages.page import Absence, Page

PAGE = Page(lambda _: Absence("", ()))
