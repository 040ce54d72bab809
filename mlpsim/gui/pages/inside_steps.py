"""Inside: one example, step by step."""

from mlpsim.gui.pages.page import Absence, Page

PAGE = Page(lambda _: Absence("", ()))
