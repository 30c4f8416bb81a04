"""The large tables in a .vkt file: a member for each column, and their types in the header."""

from typing import Any, get_type_hints

import numpy as np

from vizkit.trace import columns
from vizkit.trace.columns import DTYPE_IDS, HIT_DTYPES, column_types
from vizkit.trace.named_fields import UnknownNameError
from vizkit.trace.recording import Recording
from vizkit.trace.stored_tensors import Load, Store

# The fields of a Recording that are tables of columns, with their classes.
TABLES: dict[str, Any] = {
    name: kind for name, kind in get_type_hints(Recording).items() if kind.__module__ == columns.__name__
}


def store_columns(recording: Recording, store: Store) -> dict[str, Any]:
    """Returns the header's entry."""
    types = {table: column_types(kind) for table, kind in TABLES.items()}
    for table in TABLES:
        for name, column in getattr(recording, table)._asdict().items():
            store(f"{table}/{name}", [column.astype(types[table][name], copy=False)])
    return {"types": types, "hit_dtypes": [dtype.name for dtype in HIT_DTYPES]}


def load_columns(entry: dict[str, Any], load: Load) -> dict[str, Any]:
    """Each table by its name. One that was added since the file was saved is empty."""
    stored = entry["types"]
    for table, types in stored.items():
        if table not in TABLES:
            raise UnknownNameError(f"the table {table!r}")
        if unknown := types.keys() - set(TABLES[table]._fields):
            raise UnknownNameError(f"the column {min(unknown)!r} of {table}")

    def column(table: str, name: str, dtype: str) -> np.ndarray:
        if table not in stored:
            return np.empty(0, dtype)
        return load(f"{table}/{name}", stored[table][name]).astype(dtype, casting="safe", copy=False)

    tables = {
        table: kind(*(column(table, name, dtype) for name, dtype in column_types(kind).items()))
        for table, kind in TABLES.items()
    }
    tables["hits"] = tables["hits"]._replace(dtype=_renumbered(tables["hits"].dtype, entry["hit_dtypes"]))
    return tables


def _renumbered(dtypes: np.ndarray, names: list[str]) -> np.ndarray:
    """Positions in the file's list of dtypes, as positions in HIT_DTYPES."""
    ours = np.zeros(len(names), np.int8)
    for position in np.unique(dtypes).tolist():
        if not 0 <= position < len(names):
            raise ValueError("the references to dtypes do not fit the rest")
        if names[position] not in DTYPE_IDS:
            raise UnknownNameError(f"the dtype {names[position]!r}")
        ours[position] = DTYPE_IDS[names[position]]
    return ours[dtypes]
