"""What tests need of the machine that they run on."""

import os
import socket

import pytest


def needs(found, what):
    """Return what was found, or skip the test. In CI, which installs everything, fail it."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
