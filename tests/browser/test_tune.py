import re

from playwright.sync_api import expect

from dashboard import api
from tests.browser.driving import ask_chance, go_to, matches, new_case, pick, serious_violations


def open_tune(page):
    go_to(page, "Tune")
    expect(page.locator("#tune-advice")).to_contain_text("cannot be told from the best", timeout=60_000)


def test_a_cell_sets_the_sliders_and_the_setting_carries_over_to_explore(page):
    open_tune(page)
    cell = page.get_by_role("button", name="at blend 0.2 with 25 matches")
    tested = api.backtest("berkeley", now="9y", forecast_age="18y", blend=0.2, k=25)
    expect(cell).to_contain_text(f"{tested.rmse[0]:.3f}")
    cell.press("Enter")
    expect(cell).to_have_attribute("aria-pressed", "true")
    expect(cell).to_be_focused()
    assert (page.input_value("#blend"), page.input_value("#k")) == ("0.2", "25")
    expect(page.locator("#tune-matches .js-plotly-plot")).to_have_count(4)
    assert serious_violations(page) == []
    go_to(page, "Explore")
    expect(page.locator("#matches tr")).to_have_count(25)


def test_the_recommendation_can_be_applied(page):
    open_tune(page)
    blend, k = re.match(r"Blend (\S+) with (\d+)", page.text_content("#tune-advice h1")).groups()
    with new_case(page):
        page.get_by_role("button", name="Use this setting").click()
    go_to(page, "Explore")
    expect(page.locator("#matches tr")).to_have_count(int(k))
    assert (page.input_value("#blend"), len(matches(page))) == (blend, int(k))


def test_chances_are_checked_for_a_yes_no_question(page):
    pick(page, "liver")
    ask_chance(page, "above", "2")
    open_tune(page)
    expect(page.locator("#tune-advice")).to_contain_text("held-out patients")
    expect(page.locator("#tune-chance")).to_contain_text("The Brier score is 0.")
