"""A state graph as GraphML or DOT, a line at a time. Neither format has lists."""

import json
from collections.abc import Iterator
from typing import Any

from zadan.graphs.bfs import Graph
from zadan.graphs.network import Attributes, each_edge, each_state, graph_attributes, kept_fields

_GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
_TYPES = {bool: "boolean", int: "long", str: "string"}


def graphml_lines(graph: Graph) -> Iterator[str]:
    """Every name and value is zadan's own, so none needs escaping."""
    state: dict[str, type] = {
        field.name: str if field.indexed_by or field.holds in ("phase", "card") else field.type
        for field in kept_fields(graph)
    }
    kinds: dict[str, dict[str, type]] = {
        "graph": {"complete": bool, "exact_pile": bool, "starts": str},
        "node": state | {"searched": bool, "forbidding": str},
        "edge": {"step": str, "clauses": str, "scores": bool},
    }
    yield f"<?xml version='1.0' encoding='utf-8'?>\n{_GRAPHML}"
    for owner, attributes in kinds.items():
        for name, kind in attributes.items():
            declared = f'for="{owner}" attr.name="{name}" attr.type="{_TYPES[kind]}"'
            yield f'<key id="{owner[0]}.{name}" {declared}/>\n'
    yield f'<graph edgedefault="directed">{_data("g", graph_attributes(graph))}\n'
    for number, node in each_state(graph):
        yield f'<node id="{number}">{_data("n", node)}</node>\n'
    for number, (source, target, edge) in enumerate(each_edge(graph)):
        yield f'<edge id="{number}" source="{source}" target="{target}">{_data("e", edge)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def dot_lines(graph: Graph) -> Iterator[str]:
    yield f"digraph zadan {{\n  graph {_dot_list(graph_attributes(graph))}\n"
    for number, state in each_state(graph):
        label = "\n".join(str(_flat(state[name])) for name in ("phase", "scores", "eggs"))
        yield f"  {number} {_dot_list({'label': label, **state})}\n"
    for source, target, edge in each_edge(graph):
        yield f"  {source} -> {target} {_dot_list({'label': edge['step'], **edge})}\n"
    yield "}\n"


def _data(prefix: str, attributes: Attributes) -> str:
    return "".join(
        f'<data key="{prefix}.{name}">{str(value).lower()}</data>'
        for name, value in _flatten(attributes).items()
    )


def _dot_list(attributes: Attributes) -> str:
    pairs = (f"{name}={json.dumps(value)}" for name, value in _flatten(attributes).items())
    return f"[{', '.join(pairs)}]"


def _flatten(attributes: Attributes) -> Attributes:
    return {name: _flat(value) for name, value in attributes.items() if value not in (None, ())}


def _flat(value: Any) -> Any:
    if isinstance(value, tuple):
        return " ".join("-" if each is None else str(each) for each in value)
    return value
