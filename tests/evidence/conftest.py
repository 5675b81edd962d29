import math

import pytest

from claimlock.evidence.model import LabelColumn
from claimlock.evidence.read import read_evidence


@pytest.fixture
def read(tmp_path):
    """Write files, given as {name: text or bytes}, and read their folder."""

    def write_and_read(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_evidence([tmp_path], tmp_path)

    return write_and_read


@pytest.fixture
def plain():
    """A table as {column name: cells}, with None for an empty cell and the unit in brackets."""

    def as_dict(table):
        result = {}
        for column in table.columns:
            if isinstance(column, LabelColumn):
                result[column.name] = [column.levels[c] if c >= 0 else None for c in column.codes]
            else:
                name = f"{column.name} [{column.unit}]" if column.unit else column.name
                result[name] = [None if math.isnan(x) else x for x in column.values.tolist()]
        assert {len(cells) for cells in result.values()} <= {table.rows}
        return result

    return as_dict
