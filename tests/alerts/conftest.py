import pytest
from alert_kit import add_user, mail_servers, mailbox, robots  # noqa: F401


@pytest.fixture
def officer(store):
    return add_user()
