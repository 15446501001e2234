"""Every term, once. The parser, the error messages and docs/terms.md all read this list."""

from dataclasses import dataclass
from typing import Literal

from localergm.formula import arguments as arg
from localergm.formula import builders as build


@dataclass(frozen=True)
class Term:
    """`only` restricts a term to one kind of network; `instead` is its match on the other kind."""

    name: str
    definition: str
    label: str
    build: build.Builder
    signature: tuple[arg.Argument, ...] = ()
    dyad_independent: bool = False
    only: Literal["directed", "undirected"] | None = None
    instead: str = ""
    aliases: tuple[str, ...] = ()


_BASE = arg.positions("base")
_NODES = (_BASE, arg.selection("nodes", drop_first=True))
_FACTOR = (arg.ATTRIBUTE, _BASE, arg.selection("levels", drop_first=True))
_DECAY = (arg.DECAY, arg.flag("fixed", None), arg.CUTOFF)
_K, _D = arg.counts("k", 1), arg.counts("d", 0)

# fmt: off
_DYADS = (
    Term("edges", "The number of ties.", "edges",
         build.plain(kind="edges"), dyad_independent=True),
    Term("mutual", "Pairs with a tie each way.", "mutual",
         build.plain(kind="mutual"), dyad_independent=True, only="directed"),
    Term("asymmetric", "Pairs with a tie one way only.", "asymmetric",
         build.plain(kind="asymmetric"), dyad_independent=True, only="directed"),
)

_ATTRIBUTES = (
    Term("nodematch",
         "Ties between nodes of the same level; with `diff=TRUE`, one count a level.",
         "nodematch.ATTR, nodematch.ATTR.LEVEL", build.nodematch,
         (arg.ATTRIBUTE, arg.flag("diff", False), arg.positions("keep"), arg.selection("levels")),
         dyad_independent=True),
    Term("nodemix",
         "Ties for each pair of levels. `levels2` selects among the pairs, which run down the "
         "columns of the mixing matrix (its upper triangle if undirected).",
         "mix.ATTR.LEVEL.LEVEL", build.nodemix,
         (arg.ATTRIBUTE, _BASE, arg.selection("levels"), arg.selection("levels2", drop_first=True)),
         dyad_independent=True),
    Term("nodefactor", "Ends of ties at nodes of each level.", "nodefactor.ATTR.LEVEL",
         build.factor_effects("both"), _FACTOR, dyad_independent=True),
    Term("nodeifactor", "Ties received by nodes of each level.", "nodeifactor.ATTR.LEVEL",
         build.factor_effects("in"), _FACTOR, dyad_independent=True,
         only="directed", instead="nodefactor"),
    Term("nodeofactor", "Ties sent by nodes of each level.", "nodeofactor.ATTR.LEVEL",
         build.factor_effects("out"), _FACTOR, dyad_independent=True,
         only="directed", instead="nodefactor"),
    Term("nodecov", "The sum over ties of the attribute at both ends.", "nodecov.ATTR",
         build.covariate("both"), (arg.ATTRIBUTE,), dyad_independent=True, aliases=("nodemain",)),
    Term("nodeicov", "The sum over ties of the receiver's attribute.", "nodeicov.ATTR",
         build.covariate("in"), (arg.ATTRIBUTE,), dyad_independent=True,
         only="directed", instead="nodecov"),
    Term("nodeocov", "The sum over ties of the sender's attribute.", "nodeocov.ATTR",
         build.covariate("out"), (arg.ATTRIBUTE,), dyad_independent=True,
         only="directed", instead="nodecov"),
    Term("absdiff", "The sum over ties of the absolute difference, to the power `pow`.",
         "absdiff.ATTR, absdiff2.ATTR", build.absdiff, (arg.ATTRIBUTE, arg.POWER),
         dyad_independent=True),
    Term("edgecov",
         "The sum over ties of the matrix `x` of the network's `dyad_covariates`. "
         "`attrname` replaces `x` in the label.",
         "edgecov.X", build.edgecov, (arg.MATRIX, arg.LABEL), dyad_independent=True),
)

_DEGREES = (
    Term("sociality", "The degree of each node, labelled by its position from 1.", "sociality2",
         build.node_effects("both"), _NODES, dyad_independent=True,
         only="undirected", instead="sender or receiver"),
    Term("sender", "The out-degree of each node.", "sender2",
         build.node_effects("out"), _NODES, dyad_independent=True,
         only="directed", instead="sociality"),
    Term("receiver", "The in-degree of each node.", "receiver2",
         build.node_effects("in"), _NODES, dyad_independent=True,
         only="directed", instead="sociality"),
    Term("degree", "Nodes with exactly `d` ties.", "degree2",
         build.degrees("total"), (_D,), only="undirected", instead="idegree or odegree"),
    Term("idegree", "Nodes that receive exactly `d` ties.", "idegree2",
         build.degrees("in"), (_D,), only="directed", instead="degree"),
    Term("odegree", "Nodes that send exactly `d` ties.", "odegree2",
         build.degrees("out"), (_D,), only="directed", instead="degree"),
    Term("isolates", "Nodes with no tie.", "isolates",
         build.plain(kind="degree", of="total", shape="equal", value=0.0)),
    Term("concurrent", "Nodes with two or more ties.", "concurrent",
         build.plain(kind="degree", of="total", shape="at_least", value=2.0), only="undirected"),
    Term("kstar", "Sets of `k` ties that share a node.", "kstar2",
         build.stars("total"), (_K,), only="undirected", instead="istar, ostar or twopath"),
    Term("istar", "Sets of `k` ties to one node.", "istar2",
         build.stars("in"), (_K,), only="directed", instead="kstar"),
    Term("ostar", "Sets of `k` ties from one node.", "ostar2",
         build.stars("out"), (_K,), only="directed", instead="kstar"),
    Term("gwdegree", "The geometrically weighted degree distribution.", "gwdeg.fixed.0.5",
         build.weighted_degrees("total"), _DECAY,
         only="undirected", instead="gwidegree or gwodegree"),
    Term("gwidegree", "The geometrically weighted in-degree distribution.", "gwideg.fixed.0.5",
         build.weighted_degrees("in"), _DECAY, only="directed", instead="gwdegree"),
    Term("gwodegree", "The geometrically weighted out-degree distribution.", "gwodeg.fixed.0.5",
         build.weighted_degrees("out"), _DECAY, only="directed", instead="gwdegree"),
)

_TRIADS = (
    Term("triangle", "Triangles; if directed, `ttriple` plus `ctriple`.", "triangle",
         build.plain(kind="triangle"), aliases=("triangles",)),
    Term("ttriple", "Transitive triples: i → j, j → k and i → k.", "ttriple",
         build.plain(kind="ttriple"), only="directed", instead="triangle", aliases=("ttriad",)),
    Term("ctriple", "Cycles of three ties.", "ctriple",
         build.plain(kind="ctriple"), only="directed", instead="triangle", aliases=("ctriad",)),
    Term("twopath", "Paths of two ties between distinct nodes.", "twopath", build.twopath),
    Term("transitiveties", "Ties i → j with a path of two ties from i to j.", "transitiveties",
         build.plain(kind="esp", type="OTP", shape="at_least", value=1.0)),
    Term("cyclicalties", "Ties i → j with a path of two ties from j to i.", "cyclicalties",
         build.plain(kind="esp", type="ITP", shape="at_least", value=1.0)),
    Term("esp", "Ties whose ends have exactly `d` shared partners.", "esp1, esp.OTP1",
         build.shared_partners, (_D, arg.PARTNER_TYPE), aliases=("desp",)),
    Term("dsp", "Pairs (ordered if directed) with exactly `d` shared partners.", "dsp1, dsp.OTP1",
         build.shared_partners, (_D, arg.PARTNER_TYPE), aliases=("ddsp",)),
    Term("gwesp", "The geometrically weighted `esp` distribution.",
         "gwesp.fixed.0.5, gwesp.OTP.fixed.0.5",
         build.weighted_partners, (*_DECAY, arg.PARTNER_TYPE), aliases=("dgwesp",)),
    Term("gwdsp", "The geometrically weighted `dsp` distribution.",
         "gwdsp.fixed.0.5, gwdsp.OTP.fixed.0.5",
         build.weighted_partners, (*_DECAY, arg.PARTNER_TYPE), aliases=("dgwdsp",)),
)
# fmt: on

GROUPS = {
    "Ties and pairs": _DYADS,
    "Attributes": _ATTRIBUTES,
    "Degrees": _DEGREES,
    "Triads and shared partners": _TRIADS,
}
TERMS = {
    name: term for group in GROUPS.values() for term in group for name in (term.name, *term.aliases)
}
