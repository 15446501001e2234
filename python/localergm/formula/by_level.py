"""Builders of the structural terms that can look at the levels of an attribute."""

from localergm.errors import LocalErgmError
from localergm.formula import attributes, builders
from localergm.formula.attributes import Factor, r_text
from localergm.formula.builders import Builder, Piece, Spec
from localergm.formula.syntax import Value
from localergm.network import Network

Columns = list[str] | None


def _tally(
    spec: Spec, factor: Factor, stems: dict[float, str], *, within: bool, diff: bool, gap: str = "."
) -> list[Piece]:
    """`spec` at each value of `stems`: for each level if `diff`, and else for all together.

    It sees only the ties `within` a level, or else all the ties of the level's nodes.
    """
    groups = [gap + level for level in factor.levels] if diff else [""]
    builders.require_room(len(groups) * len(stems))
    labels = [f"{stem}.{factor.name}{group}" for group in groups for stem in stems.values()]
    levels = {"codes": factor.codes, "groups": len(groups), "within": within}
    return [Piece({**spec, **levels, "each": list(stems), "width": len(labels)}, labels)]


def _numbered(stem: str, values: list[int], suffix: str = "") -> dict[float, str]:
    return {float(value): f"{stem}{value}{suffix}" for value in values}


def mutual(
    net: Network,
    name: str,
    same: Columns,
    by: Columns,
    diff: bool,
    keep: list[float] | None,
    levels: Value,
) -> list[Piece]:
    if same is not None:
        ties = builders.nodematch(net, f"{name}.same" if diff else name, same, diff, keep, levels)
    elif by is not None:
        kept = builders.kept_levels(keep, levels)
        ties = builders.factor_effects("both")(net, f"{name}.by", by, None, kept)
    else:
        return [Piece({"kind": name}, [name])]
    return _of_pairs(name, ties)


def asymmetric(
    net: Network, name: str, attr: Columns, diff: bool, keep: list[float] | None, levels: Value
) -> list[Piece]:
    if attr is None:
        return [Piece({"kind": name}, [name])]
    return _of_pairs(name, builders.nodematch(net, name, attr, diff, keep, levels))


def _of_pairs(kind: str, ties: list[Piece]) -> list[Piece]:
    """The same sums over the pairs of this `kind`, in place of ties."""
    return [Piece({**t.spec, "kind": kind, "pairs": t.spec["kind"]}, t.statistics) for t in ties]


def triads(**spec: object) -> Builder:
    def build(net: Network, name: str, attr: Columns, diff: bool, levels: Value) -> list[Piece]:
        if attr is None:
            return [Piece(dict(spec), [name])]
        factor = attributes.factor(net, attr).select(levels)
        return _tally(spec, factor, {1.0: name}, within=True, diff=diff)

    return build


def stars(of: str) -> Builder:
    def build(net: Network, name: str, k: list[int], attr: Columns, levels: Value) -> list[Piece]:
        spec = {"kind": "degree", "of": of, "shape": "choose"}
        if attr is None:
            return builders.counted(spec, name, k)
        factor = attributes.factor(net, attr).select(levels)
        return _tally(spec, factor, _numbered(name, k), within=True, diff=False)

    return build


def degrees(of: str) -> Builder:
    def build(
        net: Network, name: str, d: list[int], by: Columns, homophily: bool, levels: Value
    ) -> list[Piece]:
        spec = {"kind": "degree", "of": of, "shape": "equal"}
        if by is None:
            return builders.counted(spec, name, d)
        factor = attributes.factor(net, by).select(levels)
        stems = _numbered(name.removesuffix("ree"), d, ".homophily" if homophily else "")
        return _tally(spec, factor, stems, within=homophily, diff=not homophily)

    return build


def concurrent(net: Network, name: str, by: Columns, levels: Value) -> list[Piece]:
    spec = {"kind": "degree", "of": "total", "shape": "at_least"}
    if by is None:
        return [Piece({**spec, "value": 2.0}, [name])]
    factor = attributes.factor(net, by).select(levels)
    return _tally(spec, factor, {2.0: name}, within=False, diff=True, gap="")


def weighted_degrees(of: str) -> Builder:
    def build(
        net: Network,
        name: str,
        decay: float | None,
        fixed: bool | None,
        attr: Columns,
        cutoff: float | None,
        levels: Value,
    ) -> list[Piece]:
        spec, stem = {"kind": "degree", "of": of}, name.removesuffix("ree")
        if attr is None:
            return builders.weighted(spec, stem, name, decay, fixed)
        if decay is None or fixed is False:
            raise LocalErgmError(
                f"with attr the decay must be fixed, as in {name}(0.5, fixed=TRUE, attr='sex')."
            )
        factor, stems = attributes.factor(net, attr).select(levels), {decay: stem + r_text(decay)}
        return _tally({**spec, "shape": "geometric"}, factor, stems, within=False, diff=True)

    return build


def sociality(
    net: Network, name: str, attr: Columns, base: list[float] | None, levels: Value, nodes: Value
) -> list[Piece]:
    (piece,) = builders.node_effects("both")(net, name, base, nodes)
    if attr is None:
        return [piece]
    factor = attributes.factor(net, attr).select(levels)
    labels = [f"{label}.{factor.name}" for label in piece.statistics]
    return [Piece({**piece.spec, "levels": factor.codes}, labels)]
