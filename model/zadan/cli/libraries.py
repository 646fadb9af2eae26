"""What to install, when a verb meets a slim install or lacks an extra."""

from importlib.util import find_spec

# By module, the package that has it.
SLIM = {name: name for name in ("click", "jinja2", "platformdirs", "rich")}
PLAIN = {name: name for name in ("networkx", "numba", "numpy", "psutil", "scipy")} | {
    "z3": "z3-solver"
}
CHECKS = {name: name for name in ("hypothesis", "pytest")}


def advice_on(module: str) -> str | None:
    """None if zadan does not depend on this module."""
    module = module.partition(".")[0]
    needed: dict[str, str] = {}
    for group, where in (
        (SLIM, "every install needs"),
        (PLAIN, "a slim install leaves out"),
        (CHECKS, 'the extra "checks" brings'),
    ):
        needed |= group
        if module in group:
            missing = [each for name, each in needed.items() if name == module or _lacks(name)]
            return (
                f"this needs {group[module]}, which {where}. Run: pip install {' '.join(missing)}"
            )
    return None


def _lacks(module: str) -> bool:
    try:
        return find_spec(module) is None
    except ImportError:
        return True
