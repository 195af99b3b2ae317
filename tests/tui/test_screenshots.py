from screenshots import tour


def test_the_screenshots_are_those_that_the_pages_show_and_the_tour_can_take():
    kept = {path.stem for path in (tour.ROOT / "screenshots").glob("*.png")}
    assert kept == tour.shown_by_pages()
    assert kept <= {*tour.FIRST_RUN, *tour.LATER}
    assert "screenshots/demo.gif" in (tour.ROOT / "README.md").read_text()
