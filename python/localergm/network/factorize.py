"""Number the distinct ids in a long column."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

_PIECE = 1 << 17


def in_pieces(length: int) -> list[slice]:
    """Slices that cover a long array. Fresh memory is slow, and small temporaries reuse theirs."""
    return [slice(start, start + _PIECE) for start in range(0, length, _PIECE)]


def factorize(ids: pl.Series, seed: int = 0) -> tuple[pl.Series, NDArray[np.uint32]]:
    """The distinct ids, and the position of each id among them.

    This sorts hashes. A hash table of a million ids outgrows the cache, and is far slower.
    """
    pieces = in_pieces(len(ids))
    row_bits = np.uint64(len(ids).bit_length())
    row_mask = np.uint64((1 << int(row_bits)) - 1)
    keys = np.arange(len(ids), dtype=np.uint64)
    for piece in pieces:
        keys[piece] |= ids[piece].hash(seed).to_numpy() << row_bits
    keys.sort()

    is_first = np.ones(len(ids), bool)
    for piece in pieces:
        np.greater(keys[1:][piece] ^ keys[:-1][piece], row_mask, out=is_first[1:][piece])
    first_rows = (keys[is_first] & row_mask).astype(np.intp)
    rank = np.empty(len(first_rows), np.uint32)
    rank[np.argsort(first_rows)] = np.arange(len(first_rows))
    codes, groups_before = np.empty(len(ids), np.uint32), -1
    for piece in pieces:
        groups = groups_before + np.cumsum(is_first[piece])
        codes[(keys[piece] & row_mask).astype(np.intp)] = rank[groups]
        groups_before = groups[-1]
    del keys

    is_first[:] = False
    is_first[first_rows] = True
    distinct = ids.filter(is_first).rechunk()
    clash = np.zeros(len(ids), bool)
    for piece in pieces:
        clash[piece] = (distinct.gather(codes[piece]) != ids[piece]).to_numpy()
    if clash.any():  # Different ids with the same hash.
        more, their_codes = factorize(ids.filter(clash), seed + 1)
        codes[clash] = their_codes + len(distinct)
        distinct = pl.concat([distinct, more])
    return distinct, codes
