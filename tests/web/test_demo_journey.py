"""`caifeng serve --demo`, as a newcomer meets it: the real command, worker and browser."""

import pytest
from playwright.sync_api import expect
from web_kit import PASSWORD


@pytest.fixture
def setup_link(caifeng):
    with caifeng.start("serve", "--demo", "--port", 0) as server:
        try:
            yield next(line.strip() for line in server.stdout if "/setup/?token=" in line)
        finally:
            server.terminate()


def test_from_the_printed_link_to_a_site_found_accepted_and_collected(setup_link, new_page):
    page = new_page(setup_link.partition("/setup/")[0])
    page.goto(setup_link)
    page.get_by_label("User name").fill("admin")
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    page.locator("main button.primary").click()
    page.get_by_role("searchbox").first.fill("宋词")
    page.keyboard.press("Enter")
    expect(page.locator("main mark").first).to_have_text("宋词")

    page.get_by_role("link", name="Discover").click()
    page.get_by_label("Words").fill("historical maps")
    page.get_by_role("button", name="Search the web").click()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("status")).to_contain_text("Accepted")
    page.goto("/sources/?order=added")
    page.locator("tbody a.title").first.click()
    # The page follows the run by itself, whether that is still queued, under way or over.
    expect(page.locator("#state .badge")).to_have_text("Complete")
    expect(page.locator("#records")).to_contain_text("苏州城厢图")
