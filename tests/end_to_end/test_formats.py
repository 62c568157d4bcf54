"""Meshes of other programs, from `faceflux init` to a flow."""

import lzma
import tarfile

import numpy as np
import pytest
import yaml

# The types of their open boundaries.
STREAM, DUCT = {"farfield"}, {"inlet", "outlet"}
FILES = {
    "cgns/box_ngon.cgns.xz": set(),
    "cgns/bend_mixed.cgns": DUCT,
    "cgns/blottner_5blocks.cgns.xz": STREAM,
    "cgns/wedge_2d.cgns.xz": STREAM,
    "openfoam/sloshing_2d/polyMesh": STREAM,
    "openfoam/cone_wedge.tar.xz": set(),
    "openfoam/cylinder_poly.tar.xz": STREAM,
    "fluent/orifice_axi.msh.gz": DUCT,
    "fluent/hex_binary.msh": set(),
    "fluent/cylinder_poly.msh.xz": STREAM,
}


def unpacked(source, folder):
    if source.name.endswith(".tar.xz"):
        with tarfile.open(source) as archive:
            archive.extractall(folder)
        return folder / "polyMesh"
    if source.suffix == ".xz":
        (folder / source.stem).write_bytes(lzma.decompress(source.read_bytes()))
        return folder / source.stem
    return source


def type_of(condition):
    return condition if isinstance(condition, str) else condition["type"]


@pytest.mark.parametrize("name", FILES)
def test_the_first_deck_runs_with_the_types_that_the_file_states(faceflux, data, name):
    deck = yaml.safe_load(faceflux("init", unpacked(data / "formats" / name, faceflux.folder)).stdout)
    types = {boundary: type_of(condition) for boundary, condition in deck["boundaries"].items()}
    assert set(types.values()) - {"wall", "slip_wall", "symmetry"} == FILES[name]
    assert deck["mesh"].get("axisymmetric", False) == ("cone" in name or "axi" in name)
    results = faceflux.run(deck | {"monitors": {"flow": {"type": "flux"}}})
    assert np.isfinite(results.frame()["velocity"]).all()
    if FILES[name] == DUCT:
        row = results.summary["last_row"]
        entering, leaving = (
            [row[f"flow.{it}.mass"] for it in types if types[it] == end] for end in sorted(DUCT)
        )
        assert (
            sum(entering) == pytest.approx(-sum(leaving), rel=0.01)
            and np.sign(entering[0]) == np.sign(entering).mean()
        )


TETRAHEDRON = """(0 "Units: {}")(2 3)(10 (1 1 4 1 3)(0 0 0 500 0 0 0 500 0 0 0 500))(12 (2 1 1 1 2))
(13 (3 1 4 3 3)(1 2 3 1 0 1 4 2 1 0 1 3 4 1 0 2 4 3 1 0))(45 (2 fluid air)())(45 (3 wall skin)())"""


def test_a_fluent_mesh_that_names_another_unit_runs_only_with_a_scale(faceflux):
    mesh = faceflux.folder / "cell.msh"
    mesh.write_text(TETRAHEDRON.format("Millimeters"))
    assert "'Millimeters'" in faceflux("check", mesh).stdout
    deck = yaml.safe_load(faceflux("init", mesh).stdout)
    told = faceflux.run(deck, status=2).process.stderr
    assert "cell.msh names the length unit 'Millimeters'" in told and "`mesh.scale`" in told
    for scale in (0.001, 1):
        assert not faceflux.run(deck, settings={"mesh.scale": scale}).summary["warnings"]
    mesh.write_text(TETRAHEDRON.format("Meters"))
    assert not faceflux.run(deck).summary["warnings"]
