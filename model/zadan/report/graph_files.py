"""A state graph as GraphML or DOT, neither of which has lists."""

import json
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import networkx as nx

from zadan.graphs.network import Network


def to_graphml(network: Network) -> str:
    flat: Network = nx.MultiDiGraph(**_flatten(network.graph))
    flat.add_nodes_from((node, _flatten(state)) for node, state in network.nodes(data=True))
    for number, (source, target, edge) in enumerate(network.edges(data=True)):
        flat.add_edge(source, target, key=number, **_flatten(edge))
    file = BytesIO()
    nx.write_graphml_xml(flat, file, named_key_ids=False)
    return file.getvalue().decode()


def to_dot(network: Network) -> str:
    lines = ["digraph zadan {", f"  graph {_dot_list(network.graph)}"]
    for node, state in network.nodes(data=True):
        label = "\n".join(str(_flat(state[name])) for name in ("phase", "scores", "eggs"))
        lines.append(f"  {node} {_dot_list({'label': label, **state})}")
    for source, target, edge in network.edges(data=True):
        lines.append(f"  {source} -> {target} {_dot_list({'label': edge['step'], **edge})}")
    return "\n".join([*lines, "}\n"])


def _dot_list(attributes: Mapping[str, Any]) -> str:
    pairs = (f"{name}={json.dumps(value)}" for name, value in _flatten(attributes).items())
    return f"[{', '.join(pairs)}]"


def _flatten(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _flat(value) for name, value in attributes.items() if value not in (None, ())}


def _flat(value: Any) -> Any:
    if isinstance(value, tuple):
        return " ".join("-" if each is None else str(each) for each in value)
    return value
