"""A graph as a file for Cytoscape, Gephi or networkx."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, tostring

import msgspec

from extraction.methods.base import Graph

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def cytoscape(graph: Graph) -> bytes:
    nodes = [
        {
            "data": own.data
            | {
                "id": f"n{n}",
                "value": f"n{n}",
                "name": own.label,
                "rank": own.rank,
                "score": own.score,
            }
        }
        for n, own in enumerate(graph.nodes)
    ]
    edges = [
        {
            "data": own.data
            | {
                "id": f"e{n}",
                "source": f"n{own.source}",
                "target": f"n{own.target}",
                "weight": own.weight,
            }
        }
        for n, own in enumerate(graph.edges)
    ]
    return msgspec.json.encode(
        {"data": {"kind": graph.kind}, "elements": {"nodes": nodes, "edges": edges}}
    )


def graphml(graph: Graph) -> bytes:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for name, owner, kind in (
        ("label", "node", "string"),
        ("rank", "node", "int"),
        ("score", "node", "double"),
        ("weight", "edge", "double"),
    ):
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    parent = SubElement(root, "graph", edgedefault="undirected")

    def add(tag: str, attributes: dict[str, str], **data: object) -> None:
        element = SubElement(parent, tag, attributes)
        for name, value in data.items():
            if value is not None:
                SubElement(element, "data", key=name).text = _NOT_XML.sub("", str(value))

    for number, node in enumerate(graph.nodes):
        add("node", {"id": f"n{number}"}, label=node.label, rank=node.rank, score=node.score)
    for edge in graph.edges:
        add("edge", {"source": f"n{edge.source}", "target": f"n{edge.target}"}, weight=edge.weight)
    written: bytes = tostring(root, "utf-8", xml_declaration=True)
    return written


FORMATS: dict[str, tuple[str, Callable[[Graph], bytes]]] = {
    "cytoscape": ("json", cytoscape),
    "graphml": ("graphml", graphml),
}
