"""General cells, rings and sectors on several ranks."""

import itertools

import pytest
import yaml
from mesh_cases import MESH_CASES, mesh_case
from test_formats import TETRAHEDRON
from test_ranks import assert_as_one_process, built_with_mpi, on_ranks  # noqa: F401 - a fixture


@pytest.mark.parametrize(("name", "count"), list(zip(MESH_CASES, itertools.cycle((2, 3, 4)))))
def test_they_have_the_files_of_one_process(faceflux, name, count):
    deck, status = mesh_case(faceflux.folder, name)
    assert_as_one_process(faceflux, deck, count, statuses=(status,))


def test_a_unit_in_doubt_is_refused_as_by_one_process(faceflux):
    (faceflux.folder / "cell.msh").write_text(TETRAHEDRON.format("mm"))
    deck = yaml.safe_load(faceflux("init", "cell.msh").stdout)
    assert "names the length unit 'mm'" in on_ranks(faceflux, 2).run(deck, status=2).process.stderr
