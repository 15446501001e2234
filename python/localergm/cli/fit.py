"""`localergm fit`."""

import io
import re
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from localergm import datasets
from localergm.cli.arguments import READER_OPTIONS, RUN_OPTIONS, parser
from localergm.errors import ConvergenceWarning, LocalErgmError, listing
from localergm.models.blocks import Dirichlet, StickBreaking
from localergm.models.ergm import ERGM
from localergm.models.local_ergm import LocalERGM
from localergm.models.priors import Priors
from localergm.network import Network, read_network
from localergm.network.display import cleaning_notes
from localergm.paths import as_path
from localergm.results.posterior import Posterior
from localergm.sampling.interrupts import Interrupted
from localergm.storage import check_writable
from localergm.table_export import STYLES, write_table

CONVERGED, BAD_INPUT, NOT_CONVERGED, INTERRUPTED = 0, 2, 3, 130
_MOST_LISTED = 40


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _fit(options)
    except LocalErgmError as error:
        _warn(f"error: {error}{_flags_for(str(error))}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _fit(options: Namespace) -> int:
    model = _model(options)
    _check_outputs(options)
    net = _network(options)
    _show(options, f"{net.summary()}\n", cleaning_notes(net.cleaning))
    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            post = model.sample(net, progress=not options.quiet, **_given(options, RUN_OPTIONS))
    except Interrupted as interrupt:
        post = interrupt.posterior
    # The draws are saved first, so that nothing that fails later can lose them.
    if options.out and Path(options.out).suffix.lower() in STYLES:
        write_table(post, options.out)
    elif options.out:
        post.save(options.out)
    if post.interrupted:
        kept = options.checkpoint or options.out
        _warn(f"interrupted; the draws so far are in {kept}" if kept else "interrupted")
        return INTERRUPTED
    _show(options, "\n".join([repr(post), *_members(post)]), post.notes)
    if options.memberships and post.run.n_draws:
        write_table(post.memberships(), options.memberships)
    if options.report:
        post.report(options.report, seed=post.seed)
    return CONVERGED if post.converged else NOT_CONVERGED


def _given(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _model(options: Namespace) -> ERGM | LocalERGM:
    if options.whole:
        local = ("between", "pooling", "size_scaling", "priors", "memberships")
        _refuse(_given(options, local), "--global, which has no blocks")
        return ERGM(options.within, max_out_degree=options.max_out_degree)
    given = _given(options, ("between", "blocks", "pooling", "size_scaling", "max_out_degree"))
    if given.get("between", "").lower() == "none":
        given["between"] = None
    if options.n_blocks is not None:
        given["blocks"] = Dirichlet(options.n_blocks)
    given.setdefault("blocks", StickBreaking(options.max_blocks))
    priors = Priors.paper() if options.priors == "paper" else Priors()
    return LocalERGM(options.within, priors=priors, **given)


def _network(options: Namespace) -> Network:
    given = _given(options, READER_OPTIONS)
    if options.dataset is None:
        return read_network(options.file, **given)
    if not given.pop("directed", True):
        given["undirected"] = True
    _refuse(given, "--dataset sampson, a directed network that is ready to use")
    return datasets.sampson()


def _check_outputs(options: Namespace) -> None:
    """Refuse, before the run, a file that cannot be written or that would replace another."""
    taken = {as_path(path).resolve() for path in _given(options, ("file", "nodes")).values()}
    for name, path in _given(options, ("out", "memberships", "report", "checkpoint")).items():
        file = check_writable(path).resolve()
        if file in taken:
            raise LocalErgmError(f"{_flag(name)} {path} would overwrite another file of this run.")
        taken.add(file)
    if options.memberships and Path(options.memberships).suffix.lower() not in STYLES:
        raise LocalErgmError(f"--memberships must end in one of {listing(STYLES)}.")


def _refuse(given: dict[str, Any], reason: str) -> None:
    if given:
        raise LocalErgmError(f"{', '.join(map(_flag, given))} cannot go with {reason}.")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _flags_for(message: str) -> str:
    """The flags behind the Python arguments that an error names."""
    named = dict.fromkeys(re.findall(r"\b(\w+)=", message))
    spelled = {
        "directed": "--directed or --undirected",
        "header": "--header or --no-header",
        "weight": "--weight or --no-weight",
    }
    known = (*READER_OPTIONS, *RUN_OPTIONS, "between", "blocks")
    flags = [spelled.get(name, _flag(name)) for name in named if name in known]
    return f"\nOn the command line: {'; '.join(flags)}." if flags else ""


def _members(post: Posterior) -> list[str]:
    if not post.has_blocks or post.blocks.observed or not post.run.n_draws:
        return []
    blocks = post.memberships().group_by("block").agg(pl.col("id")).sort("block")
    rows = blocks.head(_MOST_LISTED).iter_rows()
    return ["", *(f"Block {block!r}: {listing(ids, _MOST_LISTED)}" for block, ids in rows)]


def _show(options: Namespace, text: str, notes: Iterable[str]) -> None:
    """Print the text, or with --quiet only the notes that it holds."""
    if options.quiet:
        for note in notes:
            _warn(note)
        return
    # A reader that closes the pipe early must not stop the files from being written.
    with suppress(BrokenPipeError):
        print(text, flush=True)


def _warn(text: str) -> None:
    print(f"localergm: {text}", file=sys.stderr)
