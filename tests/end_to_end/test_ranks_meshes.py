"""General cells, rings and sectors on several ranks."""

import itertools

import pytest
import yaml
from mesh_cases import MESH_CASES, mesh_case
from test_formats import TETRAHEDRON
from test_mesh_doubts import INSIDE, NO_PLAIN_BOUNDARY, tube, two_blocks
from test_ranks import assert_as_one_process, built_with_mpi, on_ranks  # noqa: F401 - a fixture


@pytest.mark.parametrize(("name", "count"), list(zip(MESH_CASES, itertools.cycle((2, 3, 4)))))
def test_they_have_the_files_of_one_process(faceflux, name, count):
    deck, status = mesh_case(faceflux.folder, name)
    assert_as_one_process(faceflux, deck, count, statuses=(status,))


def test_a_unit_in_doubt_is_refused_as_by_one_process(faceflux):
    (faceflux.folder / "cell.msh").write_text(TETRAHEDRON.format("mm"))
    deck = yaml.safe_load(faceflux("init", "cell.msh").stdout)
    assert "names the length unit 'mm'" in on_ranks(faceflux, 2).run(deck, status=2).process.stderr


@pytest.mark.parametrize("name", INSIDE)
def test_faces_in_doubt_are_refused_and_opened_as_by_one_process(faceflux, name):
    file = two_blocks(faceflux.folder, **INSIDE[name][0])
    assert f"the 2 faces of '{name}'" in on_ranks(faceflux, 2).run(tube(file), status=2).process.stderr
    ours, alone = assert_as_one_process(faceflux, tube(file, {"open": name}), 2)
    assert ours.summary["warnings"] == alone.summary["warnings"]


def test_a_boundary_in_doubt_is_refused_as_by_one_process(faceflux):
    deck = tube(NO_PLAIN_BOUNDARY["is a mappedWall"][0](faceflux.folder))
    assert "Give 'x' an entry of its own" in on_ranks(faceflux, 2).run(deck, status=2).process.stderr
