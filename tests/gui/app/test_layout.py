"""Putting views and settings away, and maximizing a view."""

import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.view_options.display import Display


def shown(user):
    cards = user.window.tabs.cards
    assert all(card.isVisible() for card in cards.values())
    return list(cards)


def pick_view(user, choice):
    """Picks an entry of the Views menu, by a view's id or the entry's text."""
    user.click("show-views")
    menu = user.find("show-views").views_menu
    next(each for each in menu.actions() if choice in (each.data(), each.text().replace("&", ""))).trigger()
    menu.close()
    user.settle()


def test_the_views_option_gives_its_page_to_the_named_views(user):
    user.start(source="xor")
    everything = shown(user)
    user.session.show({"views": "Output, error"})
    user.settle()
    assert shown(user) == ["output", "error"]
    assert user.find("show-views").text() == "Views: 2 of 5"
    user.session.show({"tab": "inside", "inside": "hidden"})
    user.settle()
    assert len(shown(user)) > 2
    user.press("Ctrl+1")
    assert shown(user) == ["output", "error"]
    pick_view(user, "Show all views")
    assert shown(user) == everything


def test_a_misspelled_view_is_refused_with_the_right_name():
    with pytest.raises(InputError, match="confusion"):
        Display().updated({"views": ["error", "confuson"]})
