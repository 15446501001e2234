"""The saved file: what it can hold, and what happens when writing or reading goes wrong."""

import io
import json
import os
import random
import zipfile

import numpy as np
import polars as pl
import pytest

import localergm as le
from localergm.storage import save


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "monks.lergm"
    le.datasets.sampson().save(path)
    return path


def rewrite(path, change_manifest=lambda manifest: None, **members):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(contents["manifest.json"])
    change_manifest(manifest)
    contents["manifest.json"] = json.dumps(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, next((new for key, new in members.items() if key in name), data))


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def test_every_kind_of_value_comes_back(tmp_path):
    plain = {"seed": 2**64 - 1, 3: (None, True, 0.1, -np.inf, "Zoë", b"\0"), "list": [[1], {}]}
    array = np.arange(24, dtype=np.int16).reshape(2, 3, 4).T
    table = pl.DataFrame(
        {"a": pl.Series(["y", None], dtype=pl.Enum(["z", "y"])), "b": [np.inf, 1]}, strict=False
    )
    save([plain, array, array, table, table["a"]], tmp_path / "values")
    values = le.load(tmp_path / "values")
    assert values[0] == plain
    assert values[1] is values[2]
    np.testing.assert_array_equal(values[1], array, strict=True)
    assert (values[3].schema, values[3].rows()) == (table.schema, table.rows())
    assert values[4].equals(table["a"], check_names=True)


def test_a_loaded_network_remembers_how_it_was_cleaned(tmp_path):
    net = le.Network(
        [(1, 2), (1, 1)], directed=True, missing=[(2, 1)], dyad_covariates={"d": np.eye(2)}
    )
    net.save(tmp_path / "net")
    assert (le.load(tmp_path / "net"), le.load(tmp_path / "net").summary()) == (net, net.summary())


def test_other_programs_can_open_the_file(saved):
    with zipfile.ZipFile(saved) as archive:
        fields = json.loads(archive.read("manifest.json"))["content"]["fields"]
        assert pl.read_parquet(archive.read(fields["nodes"]["member"])).height == 18
    assert np.load(saved)[fields["edge_index"]["member"]].shape == (88, 2)


def test_damage_never_gives_another_network(saved):
    data, rng, net = saved.read_bytes(), random.Random(1), le.datasets.sampson()
    refused = 0
    for _ in range(150):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        saved.write_bytes(damaged)
        try:
            outcome = le.load(saved)
        except le.LocalErgmError:
            refused += 1
        else:
            assert outcome == net  # Dates and the like do not matter.
    assert refused > 100


@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.999])
def test_a_truncated_file_is_called_damaged(saved, kept):
    saved.write_bytes(saved.read_bytes()[: int(kept * saved.stat().st_size)])
    with pytest.raises(le.LocalErgmError, match="damaged or incomplete"):
        le.load(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(version=2),
        lambda manifest: manifest["content"].update({"class": "Hypergraph"}),
        lambda manifest: manifest["content"]["fields"].update(colour=1),
    ],
)
def test_a_newer_file_asks_for_an_upgrade(saved, change):
    rewrite(saved, change)
    with pytest.raises(le.LocalErgmError, match=r"newer release.*Upgrade"):
        le.load(saved)


@pytest.mark.parametrize("array", [np.array([{}], object), np.array([[0, 18]])])
def test_a_pickled_or_impossible_array_is_refused(saved, array):
    rewrite(saved, edge_index=npy(array))
    with pytest.raises(le.LocalErgmError, match="damaged"):
        le.load(saved)


def test_another_kind_of_file_is_not_opened(tmp_path):
    le.datasets.sampson().to_csv(tmp_path / "ties.csv")
    np.savez(tmp_path / "arrays.npz", np.ones(2))
    for name in ("ties.csv", "arrays.npz"):
        with pytest.raises(le.LocalErgmError, match="not saved by localergm"):
            le.load(tmp_path / name)


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(saved, monkeypatch, fault):
    def fail(descriptor):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((le.LocalErgmError, KeyboardInterrupt)):
        le.Network.empty(3, directed=True).save(saved)
    assert le.load(saved).n_nodes == 18
    assert list(saved.parent.iterdir()) == [saved]


def test_saving_again_keeps_links_and_permissions(saved):
    saved.chmod(0o600)
    (link := saved.with_name("link")).symlink_to(saved)
    le.Network.empty(3, directed=True).save(link)
    assert (le.load(saved).n_nodes, saved.stat().st_mode & 0o777) == (3, 0o600)


@pytest.mark.parametrize(("name", "message"), [("absent/net", "does not exist"), (".", "a folder")])
def test_a_path_that_cannot_be_written_is_named(tmp_path, name, message):
    with pytest.raises(le.LocalErgmError, match=message):
        le.datasets.sampson().save(tmp_path / name)
