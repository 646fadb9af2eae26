import io

import pytest

from zadan.records.reader import read_source
from zadan.records.replay import judge


@pytest.fixture(scope="session")
def judged():
    """Judges a file's text or bytes in this process, and gives what its last line came to."""

    def run(content, warn=None):
        stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
        *_, last = judge(read_source(stream, "game"), "game", warn=warn)
        return last

    return run
