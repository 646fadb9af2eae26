"""Cores and memory, as containers and ulimits set them."""

import resource
import subprocess
import sys

import pytest

from zadan import resources

MIB = 2**20


@pytest.fixture
def cgroup(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)
    monkeypatch.setattr("loky.cpu_count", lambda: 64)

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return make


def test_the_least_limit_of_a_group_and_those_above_it_holds(cgroup):
    cgroup({"cgroup": "0::/ci/job", "ci/job/memory.max": "max", "ci/memory.max": 900 * MIB})
    assert resources.usable_memory() == 900 * MIB
    assert resources.default_jobs() == 2


def test_a_container_under_version_1_sees_its_limits_at_the_top(cgroup):
    cgroup(
        {
            "cgroup": "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f",
            "memory/memory.limit_in_bytes": 100 * MIB,
            "memory/memory.oom_control": "oom_kill_disable 0\nunder_oom 0\noom_kill 2",
        }
    )
    assert resources.usable_memory() == 100 * MIB
    assert (resources.default_jobs(), resources.memory_kills()) == (1, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these")
@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_the_spare_memory_under_a_ulimit_is_what_can_be_had(kind):
    program = f"""
import resource
from zadan.resources import spare_memory
resource.setrlimit({kind}, ({200 * MIB}, {200 * MIB}))
spare = spare_memory()
bytes(spare - {4 * MIB})
print("had")
bytes(spare + {4 * MIB})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr.split()[-1]) == ("had\n", "MemoryError")
