"""Random networks, written as tables in the many ways that people and programs save them."""

import csv
import io
import unicodedata

import localergm as le

NAMES = ["Ann", "Bob", "Zoë", "José María", "O'Neil", "Lee, J.", "Ødegård", "Kim", "Li Na", "Dee"]
NAMES += ["Eve", "Gus", 'Al "Ace" Ray', "Ivy", "Jo", "Max", "Ned", "Pia", "Quin", "Ros"]
ID_STYLES = {
    "from one": lambda at: str(at + 1),
    "from zero": str,
    "numbers": lambda at: str(1000 + 37 * at),
    "padded": lambda at: f"{at + 1:03}",
    "codes": lambda at: f"V{at + 1}",
    "names": NAMES.__getitem__,
    "look-alikes": lambda at: ["007", "7", "NA", "7.0", "null", "TRUE", *NAMES][at],
}
END_NAMES = [
    ("source", "target"),
    ("From", "To"),
    ("EgoID", "AlterID"),
    ("sender", "receiver"),
    ("node1", "node2"),
    ("person_a", "person_b"),
]


def random_network(rng, n_nodes):
    ids = [*map(ID_STYLES[rng.choice(list(ID_STYLES))], range(n_nodes))]
    density = rng.uniform(0.2, 0.5)
    pairs = [(a, b) for a in ids for b in ids if a != b and rng.random() < density]
    return le.Network(pairs or [ids[:2]], ids, directed=True)


def edge_rows(net, rng, header):
    names, rows = list(rng.choice(END_NAMES)), [list(row) for row in net.edges.rows()]
    rng.shuffle(rows)
    if rng.random() < 0.4:
        names.append("weight")
        rows = [[*row, rng.choice(["1", "2", "3", "0.5"])] for row in rows]
    return [names] * header + rows


def matrix_rows(net, rng, header):
    ids, ties = net.nodes["id"].to_list(), set(net.edges.rows())
    values = rng.choice([["1"], ["1.0"], ["1", "2", "3"]])
    rows = [[rng.choice(values) if (a, b) in ties else "0" for b in ids] for a in ids]
    if not header:
        return rows
    if rng.random() < 0.3:
        return [ids, *rows]
    named = [[name, *row] for name, row in zip(ids, rows, strict=True)]
    return [[rng.choice(["", "id", "name"]), *ids], *named]


def nomination_rows(net, rng, header):
    rows = [[a, *net.edges.filter(source=a)["target"]] for a in net.nodes["id"]]
    width = max(3, *map(len, rows))
    stem = rng.choice(["Nomination", "friend_", "Q"])
    names = ["id", *(f"{stem}{at}" for at in range(1, width))]
    if rng.random() < 0.7:
        rows = [row + [""] * (width - len(row)) for row in rows]
    return [names] * header + rows


def node_rows(net, rng, header):
    rows = [[name, str(20 + at), "fm"[at % 2]] for at, name in enumerate(net.nodes["id"])]
    return [[rng.choice(["id", "Name", "pupil"]), "age", "sex"]] * header + rows


def save(rows, path, rng):
    """Write the rows with a random separator, quoting, spacing, title, line end and encoding."""
    separator = rng.choice(",,;\t|")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    glue = separator + " " * (rng.random() < 0.15)
    lines = [glue.join(_cell(cell, separator, quoting) for cell in row) for row in rows]
    if rng.random() < 0.1:
        lines = [line + separator for line in lines]
    if rng.random() < 0.2:
        lines.insert(rng.randrange(2, len(lines) + 1) if len(lines) > 1 else 1, "")
    if rng.random() < 0.2:
        padding = separator * (len(rows[0]) - 1) * (rng.random() < 0.5)
        lines = ["Friendship survey of spring 2021" + padding, *[""] * rng.randrange(2), *lines]
    text = rng.choice(["\n", "\r\n", "\r"]).join([*lines, *[""] * rng.randrange(3)])
    encoding = rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
    if encoding != "cp1252" and rng.random() < 0.2:
        text = unicodedata.normalize("NFD", text)
    path.write_bytes(text.encode(encoding))
    return path


def _cell(cell, separator, quoting):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="").writerow([cell])
    return out.getvalue() if cell or quoting == csv.QUOTE_ALL else ""
