"""However a run is split, stopped or spread out, its draws stay the same."""

import os
import select
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import localergm as le

SAMPSON = le.datasets.sampson()
MODEL = le.LocalERGM("edges + mutual", blocks=le.StickBreaking(4))
SETUP = f"""
import localergm as le
net = le.datasets.sampson()
model = le.LocalERGM({MODEL.within!r}, blocks=le.StickBreaking(4))
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def assert_same(first, second):
    assert first.draws.keys() == second.draws.keys()
    for name, array in first.draws.items():
        assert np.array_equal(array, second.draws[name]), name


def python(code):
    return [sys.executable, "-c", SETUP + textwrap.dedent(code)]


@pytest.fixture(scope="module")
def whole():
    return MODEL.sample(SAMPSON, seed=1, threads=2)


@pytest.mark.parametrize("threads", [1, 7])
def test_threads_do_not_change_the_draws(whole, threads):
    assert_same(MODEL.sample(SAMPSON, seed=1, threads=threads), whole)


def test_the_seed_of_an_unseeded_run_repeats_it():
    first, second = (MODEL.sample(SAMPSON, 5, 5) for _ in range(2))
    assert not np.array_equal(first.draws["mu"], second.draws["mu"])
    assert_same(MODEL.sample(SAMPSON, 5, 5, seed=first.seed), first)


def test_extending_equals_a_longer_run():
    model = le.LocalERGM("edges + mutual + ttriple")
    short = model.sample(SAMPSON, 10, 30, seed=1)
    assert_same(short.extend(7).extend(8), model.sample(SAMPSON, 25, 30, seed=1))
    assert short.draws["mu"].shape == (4, 10, 3)


@pytest.mark.parametrize("draws", [0, 100])
def test_a_progress_function_can_stop_the_run(whole, draws):
    post = MODEL.sample(SAMPSON, seed=1, progress=lambda live: min(live.draws_done) >= draws)
    assert post.interrupted
    assert not post.converged
    assert "Interrupted" in repr(post)
    assert_same(post.extend(), whole)


def test_a_fault_during_the_run_loses_nothing(whole):
    def faulty(live):
        return 1 / (min(live.draws_done) < 100) < 0

    with pytest.raises(ZeroDivisionError):
        MODEL.sample(SAMPSON, seed=1, progress=faulty)
    assert_same(le.last_interrupted().extend(), whole)


@posix_only
def test_ctrl_c_keeps_the_draws_so_far():
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))

    def arm(live):
        if min(live.draws_done) and timer.ident is None:
            timer.start()

    with pytest.raises(KeyboardInterrupt) as caught:
        MODEL.sample(SAMPSON, 1_000_000, seed=1, progress=arm)
    post = caught.value.posterior
    assert post is le.last_interrupted()
    assert post.interrupted
    count = post.draws["mu"].shape[1]
    assert 0 < count < 100_000
    assert_same(post.extend(20), MODEL.sample(SAMPSON, count + 20, seed=1))


@posix_only
def test_a_run_killed_while_it_writes_a_checkpoint_resumes(whole, tmp_path):
    path = tmp_path / "run.checkpoint"
    code = f"""
        import os, signal
        import numpy as np

        write_array, writes = np.lib.format.write_array, []

        def die_in_a_later_checkpoint(*args, **options):
            write_array(*args, **options)
            writes.append(1)
            if os.path.exists({str(path)!r}) and len(writes) > 12:
                os.kill(os.getpid(), signal.SIGKILL)

        np.lib.format.write_array = die_in_a_later_checkpoint
        model.sample(net, seed=1, checkpoint={str(path)!r}, checkpoint_every=1e-6)
    """
    assert subprocess.run(python(code), check=False).returncode == -signal.SIGKILL
    assert len(list(tmp_path.glob(".*.partial"))) == 1
    saved = le.load(path)
    assert saved.interrupted
    assert 0 < saved.run.work < whole.run.work

    seen = []
    assert_same(MODEL.sample(SAMPSON, checkpoint=path, progress=seen.append), whole)
    assert sum(seen[0].warmup_done) > 0
    assert le.load(path).converged


def test_a_checkpoint_never_replaces_another_file(tmp_path):
    path, text = tmp_path / "run", tmp_path / "notes.txt"
    MODEL.sample(SAMPSON, 10, 10, seed=1, checkpoint=path)
    text.write_text("my notes")
    before = path.read_bytes()
    other_net = SAMPSON.with_edges(SAMPSON.edge_index[1:])
    for call, cause in [
        (lambda: MODEL.sample(SAMPSON, 10, 10, seed=2, checkpoint=path), "seed=1, not 2"),
        (lambda: MODEL.sample(SAMPSON, 5, 10, seed=1, checkpoint=path), "draws=10, not 5"),
        (lambda: MODEL.sample(other_net, 10, 10, seed=1, checkpoint=path), "another network"),
        (lambda: le.ERGM("edges").sample(SAMPSON, 10, 10, checkpoint=path), "another model"),
        (lambda: MODEL.sample(SAMPSON, 10, 10, checkpoint=text), "not saved by localergm"),
    ]:
        with pytest.raises(le.LocalErgmError, match=cause):
            call()
    assert (path.read_bytes(), text.read_text()) == (before, "my notes")
    le.load(path).extend(5, checkpoint=path)
    assert le.load(path).draws["mu"].shape[1] == 15


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_gives_the_local_draws(whole, pool):
    with pool(2) as executor:
        assert_same(MODEL.sample(SAMPSON, seed=1, executor=executor), whole)


@posix_only
def test_a_dask_worker_that_dies_changes_nothing(whole):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers, killed = client.run(os.getpid), []

        def kill_a_busy_worker(live):
            busy = [address for address, tasks in client.processing().items() if tasks]
            if busy and not killed:
                killed.append(workers[busy[0]])
                os.kill(killed[0], signal.SIGKILL)

        executor = client.get_executor()
        post = MODEL.sample(SAMPSON, seed=1, executor=executor, progress=kill_a_busy_worker)
    assert killed
    assert_same(post, whole)


@posix_only
def test_a_terminal_gets_a_bar_and_a_pipe_none(capsys, monkeypatch):
    MODEL.sample(SAMPSON, 5, 5)
    assert capsys.readouterr() == ("", "")
    screen, terminal = os.openpty()
    with open(terminal, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        MODEL.sample(SAMPSON, 5, 5, progress=False)
        assert not select.select([screen], [], [], 0.05)[0]
        MODEL.sample(SAMPSON, 5, 5)
        shown = b""
        while not shown.endswith(b"\n"):
            shown += os.read(screen, 10_000)
    os.close(screen)
    assert b"] 20 of 20 draws, done" in shown


def test_a_fit_imports_nothing_heavy():
    code = """
        import sys
        repr(model.sample(net, 10, 10))
        print(sorted({"scipy", "arviz", "matplotlib", "anywidget", "pandas"} & set(sys.modules)))
    """
    assert subprocess.check_output(python(code), text=True).strip() == "[]"
