"""The quick version of every case of scripts/validate."""

import pytest

from validation.case import Bench, MissingData
from validation.table import CASES


@pytest.mark.parametrize("name", CASES)
def test_quick_case_meets_its_targets(name, tmp_path):
    try:
        assert CASES[name].misses(Bench(tmp_path, quick=True)) == []
    except MissingData as reason:
        pytest.skip(str(reason))
