import pytest

from dashboard.web.app import create_app
from tests.browser.driving import DESKTOP, chromium, serving, wait_for_forecast


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def address():
    with serving(create_app().server) as address:
        yield address


@pytest.fixture
def blank_page(browser):
    """Fails the test on any script error, and on any request that leaves this machine."""
    context = browser.new_context(viewport=DESKTOP)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    local = ("http://127.0.0.1:", "data:", "blob:")
    context.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def page(blank_page, address):
    """Explore, open on the first example."""
    blank_page.goto(address)
    wait_for_forecast(blank_page)
    return blank_page
