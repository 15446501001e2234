"""Read GraphML, GEXF and GML, with networkx."""

import copy
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

import polars as pl

from localergm.errors import LocalErgmError, import_extra
from localergm.network.graphs import networkx_ties
from localergm.network.nodes import node_table, positions
from localergm.network.readers.options import Options, choose_relation, refuse_relation
from localergm.network.tables import as_ids
from localergm.network.ties import Ties

GML_START = re.compile(r"(?:\s*+(?:#.*+|(?:Creator|Version)\s.*+))*+\s*+graph\s*\[", re.IGNORECASE)

_GML_TOKEN = re.compile(r'"[^"]*"|#.*|[^\s"#]+')


def xml_ties(text: str, options: Options) -> Ties:
    """The ties of GraphML or GEXF."""
    networkx = import_extra("networkx", "files")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise LocalErgmError(f"It is not well-formed XML ({error}).") from error
    kind = _tag(root)
    graphs = root.findall("{*}graph")
    if kind not in ("graphml", "gexf") or not graphs:
        raise LocalErgmError(
            f"It is XML with the root <{kind}>, but holds no GraphML or GEXF graph."
        )
    names = [graph.get("id", str(number + 1)) for number, graph in enumerate(graphs)]
    chosen = graphs[choose_relation(names, options.relation, "graphs")]
    for graph in graphs:
        if graph is not chosen:
            root.remove(graph)
    _check_ids(chosen)
    _settle_direction(chosen, kind)
    _use_known_namespace(root, kind)
    if kind == "gexf":
        graph = _parse(lambda: networkx.read_gexf(io.BytesIO(ElementTree.tostring(root))), "GEXF")
    else:
        graph = _parse(
            lambda: networkx.parse_graphml(ElementTree.tostring(root), force_multigraph=True),
            "GraphML",
        )
    ties = _ties(graph, options)
    ids = ties.nodes["id"]
    # igraph numbers its nodes n0, n1 and so on, and keeps their names in an attribute.
    automatic = ids.equals("n" + pl.int_range(len(ids), eager=True).cast(pl.String))
    if "label" in ties.nodes.columns and as_ids(ties.nodes["label"]).equals(ids):
        ties = replace(ties, nodes=ties.nodes.drop("label"))
    return _named_by(ties, "name") if automatic else ties


def gml_ties(text: str, options: Options) -> Ties:
    networkx = import_extra("networkx", "files")
    refuse_relation(options.relation)
    start = GML_START.match(text)
    if start is None:
        raise LocalErgmError("A GML file must have a section that starts with 'graph ['.")
    # networkx takes only ASCII, one-line strings and, unless told otherwise, no repeated ties.
    body = _GML_TOKEN.sub(_plain_gml_token, text[start.end() :])
    body = re.sub(r"(?m)^[ \t]*multigraph[ \t]+\d[ \t]*$", "", body)
    source = f"graph [ multigraph 1 {body}".encode("ascii", "xmlcharrefreplace").decode()
    ties = _ties(_parse(lambda: networkx.parse_gml(source, label=None), "GML"), options)
    return _named_by(ties, "name" if "name" in ties.nodes.columns else "label")


def _plain_gml_token(match: re.Match[str]) -> str:
    if match[0][0] == "#":
        return ""
    return {"NaN": "NAN", "Inf": "INF", "-Inf": "-INF"}.get(match[0], match[0].replace("\n", " "))


def _parse(read: Callable[[], Any], name: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return read()
    # networkx reports bad files with errors of many kinds, not only its own.
    except Exception as error:
        raise LocalErgmError(f"It is not valid {name}: {error}") from error


def _ties(graph: Any, options: Options) -> Ties:
    defaults = graph.graph.get("node_default")
    for attributes in graph.nodes.values():
        for drawing in ("graphics", "viz", "LabelGraphics"):
            attributes.pop(drawing, None)
        if isinstance(defaults, dict):
            attributes.update(defaults | attributes)
    if isinstance(defaults := graph.graph.get("edge_default"), dict):
        for *_, attributes in graph.edges(data=True):
            attributes.update(defaults | attributes)
    return networkx_ties(graph, options.weight)[0]


def _named_by(ties: Ties, attribute: str) -> Ties:
    """Use an attribute as the id, if every node has its own value."""
    if attribute not in ties.nodes.columns:
        return ties
    names = ties.nodes[attribute]
    if names.has_nulls() or names.n_unique() < len(names):
        return ties
    return replace(ties, nodes=node_table(names, ties.nodes.drop("id", attribute)))


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_ids(graph: ElementTree.Element) -> None:
    """networkx would merge nodes that share an id, and invent those that a tie names."""
    if graph.find(".//{*}node/{*}graph") is not None:
        raise LocalErgmError("It has graphs inside nodes. Ungroup them first.")
    ids = pl.Series([node.get("id") for node in graph.iterfind(".//{*}node")], dtype=pl.String)
    ends = [
        edge.get(end, "") for edge in graph.iterfind(".//{*}edge") for end in ("source", "target")
    ]
    positions(pl.Series(ends, dtype=pl.String), node_table(ids)["id"])


def _settle_direction(graph: ElementTree.Element, kind: str) -> None:
    """networkx rejects a tie whose direction is not the graph's, and drops one whose id repeats."""
    default_key, key = (
        ("defaultedgetype", "type") if kind == "gexf" else ("edgedefault", "directed")
    )
    default = graph.get(default_key, "undirected")
    ties = [
        (parent, edge, edge.attrib.pop(key, default).lower())
        for parent in graph.iter()
        for edge in parent.findall("{*}edge")
    ]
    stated = {direction for *_, direction in ties} or {default}
    directed = not stated <= {"undirected", "false", "0"}
    graph.set(default_key, "directed" if directed else "undirected")
    for number, (parent, edge, direction) in enumerate(ties):
        edge.set("id", str(number))
        if directed and direction not in ("directed", "true", "1"):
            back = copy.deepcopy(edge)
            back.attrib.update(
                id=f"r{number}", source=edge.attrib["target"], target=edge.attrib["source"]
            )
            parent.append(back)


def _use_known_namespace(root: ElementTree.Element, kind: str) -> None:
    """Programs spell the namespace in many ways, and networkx knows few of them."""
    known = (
        "http://www.gexf.net/1.2draft"
        if kind == "gexf"
        else "http://graphml.graphdrawing.org/xmlns"
    )
    own = root.tag.rpartition("}")[0]
    for element in root.iter():
        if element.tag.rpartition("}")[0] == own:
            element.tag = f"{{{known}}}{_tag(element)}"
