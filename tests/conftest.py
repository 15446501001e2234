import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_interrupts():
    """A shell starts background jobs with Ctrl-C ignored, and the tests of it would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
