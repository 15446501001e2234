"""The command line's arguments. Each is named after the Python argument that it sets."""

from argparse import ArgumentParser, BooleanOptionalAction
from typing import get_args

from localergm._core import __version__
from localergm.network.readers.options import Layout
from localergm.network.ties import Symmetrize

READER_OPTIONS = (
    *("nodes", "directed", "relation", "threshold", "symmetrize", "layout"),
    *("source", "target", "weight", "header", "skip_rows", "separator", "encoding"),
)
RUN_OPTIONS = ("seed", "draws", "warmup", "chains", "threads", "max_work", "checkpoint")


def parser() -> ArgumentParser:
    root = ArgumentParser(
        "localergm", description="Exponential random graph models with local dependence."
    )
    root.add_argument("--version", action="version", version=f"localergm {__version__}")
    fit = root.add_subparsers(dest="command", required=True).add_parser(
        "fit",
        help="draw from the posterior of a model",
        description="Draw from the posterior of a model, and print its summary and its blocks.",
        epilog="Exit status: 0 converged, 2 bad input, 3 not converged, 130 interrupted. "
        "With 3 and 130 the draws are still written.",
    )
    for add in (_add_network, _add_model, _add_run, _add_output, _add_reading):
        add(fit)
    return root


def _add_network(fit: ArgumentParser) -> None:
    group = fit.add_argument_group("network")
    source = group.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="ties, in any supported format")
    source.add_argument("--dataset", choices=["sampson"], help="a network from the package")
    group.add_argument("--nodes", metavar="FILE", help="a node table; its first column is the id")
    direction = group.add_mutually_exclusive_group().add_argument
    direction("--directed", action="store_const", const=True, help="ties have a direction")
    direction("--undirected", dest="directed", action="store_const", const=False, help="or none")


def _add_model(fit: ArgumentParser) -> None:
    group = fit.add_argument_group("model")
    add = group.add_argument
    add("--within", metavar="TERMS", required=True, help="such as 'edges + gwesp(0.5)'")
    add("--between", metavar="TERMS", help="default: edges; 'none' if no such tie can occur")
    blocks = group.add_mutually_exclusive_group().add_argument
    blocks("--max-blocks", metavar="K", type=int, help="latent blocks, at most K")
    blocks("--n-blocks", metavar="K", type=int, help="K latent blocks under a Dirichlet prior")
    blocks("--blocks", metavar="COLUMN", help="observed blocks, from a node column")
    blocks("--global", dest="whole", action="store_true", help="no blocks: the ordinary ERGM")
    add("--pooling", choices=["partial", "complete"], help="default: partial")
    add("--size-scaling", choices=["offset", "log"], help="adjust parameters for block size")
    add("--priors", choices=["default", "paper"], help="default: default")
    add("--max-out-degree", metavar="N", type=int, help="the most ties that a node may send")


def _add_run(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("run").add_argument
    add("--seed", metavar="N", type=int, help="fixes the draws")
    add("--draws", metavar="N", type=int, help="per chain; default: until converged")
    add("--warmup", metavar="N", type=int, help="iterations per chain; default: the engine's")
    add("--chains", metavar="N", type=int, help="default: 4")
    add("--threads", metavar="N", type=int, help="default: every core")
    add("--max-work", metavar="S", type=float, help="the cap, in about seconds of one core")
    add("--checkpoint", metavar="FILE", help="save the run here as it goes, and resume from it")


def _add_output(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("output").add_argument
    add("--out", metavar="FILE", help="the fit, for localergm.load; .csv, .md, .tex: its summary")
    add("--memberships", metavar="FILE", help="each node's block, as .csv, .md or .tex")
    add("--report", metavar="FILE.html", help="a page of figures and predictive checks")
    add("--quiet", action="store_true", help="print only warnings and errors")


def _add_reading(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("reading an ambiguous file").add_argument
    add("--relation", metavar="NAME", help="which relation, sheet or object to read")
    add("--layout", choices=get_args(Layout), help="how a table holds the ties")
    add("--threshold", metavar="X", type=float, help="a tie is a weight above this")
    add("--symmetrize", choices=get_args(Symmetrize), help="make directed ties undirected")
    add("--source", metavar="COLUMN", help="the column of senders")
    add("--target", metavar="COLUMN", help="the column of receivers")
    add("--weight", metavar="COLUMN", help="the column of weights")
    add("--no-weight", dest="weight", action="store_const", const=False, help="ignore weights")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", metavar="N", type=int, help="lines above the table")
    add("--separator", type=lambda mark: mark.replace(r"\t", "\t"), help=r"such as ';' or '\t'")
    add("--encoding", metavar="NAME", help="of a text file")
