"""The Grow tab for C2FS."""

from mlpsim.gui.pages.page import Absence, Page

PAGE = Page(lambda _: Absence("", ()))
