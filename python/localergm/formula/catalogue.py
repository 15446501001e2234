"""Every term, once. The parser and the error messages read it, and docs/terms.md must match."""

from dataclasses import dataclass
from typing import Literal

from localergm.formula import arguments as arg
from localergm.formula import builders as build
from localergm.formula import by_level, mixing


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
_FIXED, _DIFF = arg.flag("fixed", None), arg.flag("diff", False)
_ATTR, _BY = arg.optional_attribute("attr"), arg.optional_attribute("by")
_KEEP, _LEVELS, _D = arg.positions("keep"), arg.selection("levels"), arg.counts("d", 0)
_DECAY = (arg.DECAY, _FIXED, arg.CUTOFF)
_STARS = (arg.counts("k", 1), _ATTR, _LEVELS)
_DEGREE = (_D, _BY, arg.flag("homophily", False), _LEVELS)
_WEIGHTED_DEGREE = (arg.DECAY, _FIXED, _ATTR, arg.CUTOFF, _LEVELS)
_TRIAD = (_ATTR, _DIFF, _LEVELS)

# fmt: off
_DYADS = (
    Term("edges", "The number of ties.", "edges",
         build.plain(kind="edges"), dyad_independent=True),
    Term("mutual", "Pairs with a tie each way.", "mutual",
         by_level.mutual, (arg.optional_attribute("same"), _BY, _DIFF, _KEEP, _LEVELS),
         dyad_independent=True, only="directed"),
    Term("asymmetric", "Pairs with a tie one way only.", "asymmetric",
         by_level.asymmetric, (_ATTR, _DIFF, _KEEP, _LEVELS),
         dyad_independent=True, only="directed"),
)

_ATTRIBUTES = (
    Term("nodematch",
         "Ties between nodes of the same level; with `diff=TRUE`, one count a level.",
         "nodematch.ATTR, nodematch.ATTR.LEVEL", build.nodematch,
         (arg.ATTRIBUTE, _DIFF, _KEEP, _LEVELS), dyad_independent=True),
    Term("nodemix",
         "Ties for each pair of levels. `levels2` selects or merges the pairs, which run down "
         "the columns of the mixing matrix (its upper triangle if undirected).",
         "mix.ATTR.LEVEL.LEVEL", mixing.nodemix,
         (arg.ATTRIBUTE, _BASE, arg.two_mode("b1levels"), arg.two_mode("b2levels"), _LEVELS,
          arg.CELLS),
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
         by_level.sociality, (_ATTR, _BASE, _LEVELS, _NODES[1]), dyad_independent=True,
         only="undirected", instead="sender or receiver"),
    Term("sender", "The out-degree of each node.", "sender2",
         build.node_effects("out"), _NODES, dyad_independent=True,
         only="directed", instead="sociality"),
    Term("receiver", "The in-degree of each node.", "receiver2",
         build.node_effects("in"), _NODES, dyad_independent=True,
         only="directed", instead="sociality"),
    Term("degree", "Nodes with exactly `d` ties.", "degree2",
         by_level.degrees("total"), _DEGREE, only="undirected", instead="idegree or odegree"),
    Term("idegree", "Nodes that receive exactly `d` ties.", "idegree2",
         by_level.degrees("in"), _DEGREE, only="directed", instead="degree"),
    Term("odegree", "Nodes that send exactly `d` ties.", "odegree2",
         by_level.degrees("out"), _DEGREE, only="directed", instead="degree"),
    Term("isolates", "Nodes with no tie.", "isolates",
         build.plain(kind="degree", of="total", shape="equal", value=0.0)),
    Term("concurrent", "Nodes with two or more ties.", "concurrent",
         by_level.concurrent, (_BY, _LEVELS), only="undirected"),
    Term("kstar", "Sets of `k` ties that share a node.", "kstar2",
         by_level.stars("total"), _STARS, only="undirected", instead="istar, ostar or twopath"),
    Term("istar", "Sets of `k` ties to one node.", "istar2",
         by_level.stars("in"), _STARS, only="directed", instead="kstar"),
    Term("ostar", "Sets of `k` ties from one node.", "ostar2",
         by_level.stars("out"), _STARS, only="directed", instead="kstar"),
    Term("gwdegree", "The geometrically weighted degree distribution.", "gwdeg.fixed.0.5",
         by_level.weighted_degrees("total"), _WEIGHTED_DEGREE,
         only="undirected", instead="gwidegree or gwodegree"),
    Term("gwidegree", "The geometrically weighted in-degree distribution.", "gwideg.fixed.0.5",
         by_level.weighted_degrees("in"), _WEIGHTED_DEGREE,
         only="directed", instead="gwdegree"),
    Term("gwodegree", "The geometrically weighted out-degree distribution.", "gwodeg.fixed.0.5",
         by_level.weighted_degrees("out"), _WEIGHTED_DEGREE,
         only="directed", instead="gwdegree"),
)

_TRIADS = (
    Term("triangle", "Triangles; if directed, `ttriple` plus `ctriple`.", "triangle",
         by_level.triads(kind="triangle"), _TRIAD, aliases=("triangles",)),
    Term("ttriple", "Transitive triples: i → j, j → k and i → k.", "ttriple",
         by_level.triads(kind="ttriple"), _TRIAD,
         only="directed", instead="triangle", aliases=("ttriad",)),
    Term("ctriple", "Cycles of three ties.", "ctriple",
         by_level.triads(kind="ctriple"), _TRIAD,
         only="directed", instead="triangle", aliases=("ctriad",)),
    Term("twopath", "Paths of two ties between distinct nodes.", "twopath", build.twopath),
    Term("transitiveties", "Ties i → j with a path of two ties from i to j.", "transitiveties",
         by_level.triads(kind="esp", type="OTP", shape="at_least", value=1.0), _TRIAD),
    Term("cyclicalties", "Ties i → j with a path of two ties from j to i.", "cyclicalties",
         by_level.triads(kind="esp", type="ITP", shape="at_least", value=1.0), _TRIAD),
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
