"""What `checks/` and `tests/` share."""

import os
import shutil
import signal

import pytest

SECONDS_FOR_A_TEST = 900  # only so that none waits for ever


def pytest_configure(config):
    # A job in the background of a script ignores Ctrl-C, and one under nohup a hang-up. Children
    # inherit that, but not a handler: so with one, they start as they would from a terminal.
    if os.name == "posix":
        handlers = {signal.SIGINT: signal.default_int_handler, signal.SIGHUP: lambda *_: None}
        for number, handler in handlers.items():
            if signal.getsignal(number) == signal.SIG_IGN:
                signal.signal(number, handler)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, handlers)


def pytest_collection_modifyitems(config, items):
    if config.pluginmanager.hasplugin("timeout") and config.getoption("timeout") is None:
        for item in items:
            # A signal would only raise an error, and `with Popen(...)` would then wait again.
            item.add_marker(pytest.mark.timeout(SECONDS_FOR_A_TEST, method="thread"))


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            if shutil.which(program) is None:
                stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
                stop(f"{program} is not installed")
