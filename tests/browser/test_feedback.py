"""A page of `grade --feedback`, as a student sees it."""

from support.course import ROOT

from alloy_kernel.commands.grade.marking import grade

EXAMPLE = ROOT / "examples" / "library-homework"


def test_a_page_draws_its_instances_and_fetches_nothing(browser, tmp_path):
    grade(EXAMPLE / "class", [EXAMPLE], 60, tmp_path)
    address, fetched = (tmp_path / "bo.html").as_uri(), []
    with browser.new_page() as page:
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address)
        assert page.inner_text("h1") == "bo: 6 of 10"
        drawn = page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth > 0)")
    assert drawn == [True, True]
    assert [each for each in fetched if not each.startswith("data:")] == [address]
