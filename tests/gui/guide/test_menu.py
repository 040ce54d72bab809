"""The Walkthroughs menu takes its groups and lines from the lessons' own files."""

from mlpsim.walkthroughs.course import TOUR, course, listing_of
from mlpsim.walkthroughs.progress import Progress, save_progress
from tests.walkthroughs.support import edited, write


def test_each_lesson_is_in_its_group_with_its_line_and_the_progress(user):
    first, second, *_ = (entry.path for entry in course().values())
    save_progress(Progress(finished=True), first)
    save_progress(Progress(steps_done=2, step_count=6), second)
    assert user.entry(course()[TOUR].title).text().endswith("\tdone")
    assert user.entry(listing_of(second).title).text().endswith("\t2 of 6 steps")
    menus = [action.menu() for action in user.action("Walkthroughs").menu().actions() if action.menu()]
    lines = {
        menu.title().partition("\t")[0]: [each.text().strip() for each in menu.actions()] for menu in menus
    }
    assert "\t1 of " in menus[0].title()
    for entry in course().values():
        listing = listing_of(entry.path)
        assert listing.summary.replace("&", "&&") in lines[listing.group.replace("&", "&&")]


def test_a_file_with_a_mistake_in_its_first_block_is_still_listed(tmp_path):
    assert listing_of(write(tmp_path, edited("minutes: 5", "summary: Big steps"))) == (
        "Rates",
        "",
        "Big steps",
    )
    assert listing_of(write(tmp_path, edited("minutes: 5", "summary: [a"))) == ("Rates", "", "")
