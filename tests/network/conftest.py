import pytest

import localergm as le


@pytest.fixture
def read(tmp_path):
    """Read text as a file. `nodes` may be text too."""

    def read_text(text, name="ties.csv", nodes=None, **options):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        if isinstance(nodes, str):
            (tmp_path / "nodes.csv").write_bytes(nodes.encode())
            nodes = tmp_path / "nodes.csv"
        return le.read_network(path, nodes, **options)

    return read_text
