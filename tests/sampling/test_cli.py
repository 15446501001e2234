import shlex
import subprocess
import sys

import polars as pl
import pytest

import localergm as le
from localergm.cli import main

QUICK = "--draws 10 --warmup 10 --seed 1"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    net = le.datasets.sampson()
    net.edges.write_csv("ties.csv")
    net.nodes.write_csv("nodes.csv")


def fit(line):
    return main(["fit", *shlex.split(line)])


def test_a_converged_fit_prints_its_summary_and_blocks(capsys):
    assert fit("--dataset sampson --within edges --max-blocks 5 --seed 1 --out fit.zip") == 0
    post = le.load("fit.zip")
    assert post.model == le.LocalERGM("edges", blocks=le.StickBreaking(5))
    printed = capsys.readouterr().out
    assert repr(post) in printed
    assert "Block 2: 'Basil'" in printed


def test_an_unconverged_fit_still_writes_its_output(capsys, tmp_path):
    outputs = "--out fit --memberships blocks.csv --report page.html --quiet"
    assert fit(f"ties.csv --nodes nodes.csv --directed --within edges {QUICK} {outputs}") == 3
    assert not le.load("fit").converged
    assert pl.read_csv("blocks.csv").columns == ["id", "block", "probability"]
    assert (tmp_path / "page.html").read_text().startswith("<!doctype html>")
    printed = capsys.readouterr()
    assert not printed.out
    assert "Not converged" in printed.err


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ("--global", le.ERGM("edges")),
        ("--n-blocks 1 --between none", le.LocalERGM("edges", None, le.Dirichlet(1))),
        (
            "--blocks group --pooling complete --size-scaling log --priors paper",
            le.LocalERGM("edges", "edges", "group", "complete", "log", le.Priors.paper()),
        ),
    ],
)
def test_options_reach_the_model(options, model):
    fit(f"--dataset sampson --within edges {options} {QUICK} --out fit")
    assert le.load("fit").model == model


def test_options_reach_the_reader_and_a_csv_gets_the_summary(capsys):
    fit(f"ties.csv --symmetrize both --within edges --global {QUICK} --out summary.csv")
    assert "18 nodes and 28 ties" in capsys.readouterr().out
    assert pl.read_csv("summary.csv")["parameter"].to_list() == ["edges"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("absent.csv --directed --within edges", "absent.csv"),
        ("ties.csv --within edges", "--directed or --undirected"),
        ("ties.csv --directed --within tringle", "triangle"),
        ("ties.csv --directed --within edges --blocks group", "not a node column"),
        ("ties.csv --directed --within edges --max-blocks 0", "max_blocks"),
        ("ties.csv --directed --within edges --out ./ties.csv", "overwrite"),
        ("~/ties.csv --directed --within edges --out ties.csv", "overwrite"),
        ("ties.csv --directed --within edges --out summary.xlsx", "no .xlsx files"),
        ("ties.csv --directed --within edges --report absent/page.html", "does not exist"),
        ("ties.csv --directed --within edges --memberships blocks.txt", ".csv"),
        ("--dataset sampson --undirected --within edges", "--undirected cannot go"),
        ("--dataset sampson --global --within edges --between edges", "--between cannot go"),
    ],
)
def test_bad_input_exits_with_2(line, cause, capsys):
    assert fit(line) == 2
    assert cause in capsys.readouterr().err


def test_quiet_still_warns_of_a_slip_in_the_file(capsys, tmp_path):
    (tmp_path / "ties.csv").write_text("from,to\nAnn,Bob\nBob,ann\n")
    fit(f"ties.csv --directed --within edges --global --quiet {QUICK}")
    assert "'Ann', 'ann'" in capsys.readouterr().err


def test_the_module_runs_as_a_command():
    command = [sys.executable, "-m", "localergm", "fit", "--dataset", "sampson"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "--within" in done.stderr
