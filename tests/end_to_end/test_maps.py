"""Rasters and outlines, as GIS programs write them. Expected values come from the maps' own definitions."""

import http.server
import json
import os
import shutil
import subprocess
import threading

import numpy as np
import pytest
from conftest import PROGRAM
from small_cases import TUBE
from water_cases import water

gdal, ogr, osr = (pytest.importorskip(f"osgeo.{name}") for name in ("gdal", "ogr", "osr"))
gdal.UseExceptions()

WEST, NORTH = 500_000, 5_700_080
UTM = (WEST, 2, 0, NORTH, 0, -2)
HEIGHTS = np.add.outer(np.arange(40) * 2.0, np.arange(40)) + 10
BOX = {"box": {"cells": [40, 40], "from": [WEST, NORTH - 80], "to": [WEST + 80, NORTH]}}


def system(name):
    reference = osr.SpatialReference()
    reference.SetFromUserInput(name)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def raster(path, values=HEIGHTS, driver="GTiff", crs="EPSG:32631", place=UTM, options=(), **band):
    """`band` holds calls on the band, as SetScale=0.01."""
    memory = gdal.GetDriverByName("MEM").Create("", *values.shape[::-1], 1, gdal.GDT_Float32)
    memory.SetGeoTransform(place)
    if crs:
        memory.SetSpatialRef(system(crs))
    memory.GetRasterBand(1).WriteArray(values)
    for call, argument in band.items():
        getattr(memory.GetRasterBand(1), call)(argument)
    gdal.GetDriverByName(driver).CreateCopy(str(path), memory, options=list(options))
    return path.name


def still(mesh, **model):
    return water(mesh, {"depth": 0}, {"steps": 0}, **model)


def bed_of(faceflux, mesh, **model):
    """From the top row down, as a raster has it."""
    return faceflux.run(still(mesh, **model)).frame()["bed"].reshape(-1, 40)[::-1]


def refusal(faceflux, mesh, **model):
    return faceflux.run(still(mesh, **model), status=2).process.stderr


SAVED = {
    "a.tif": {},
    "a.img": {"driver": "HFA"},
    "a.nc": {"driver": "netCDF"},
    "a.asc": {"driver": "AAIGrid"},
    "world.tif": {"options": ["PROFILE=BASELINE", "TFW=YES"]},
    "south.tif": {"values": HEIGHTS[::-1], "place": (WEST, 2, 0, NORTH - 80, 0, 2)},
    "west.tif": {"values": HEIGHTS[:, ::-1], "place": (WEST + 80, -2, 0, NORTH, 0, -2)},
    "scaled.tif": {"values": (HEIGHTS - 7) * 4, "SetScale": 0.25, "SetOffset": 7, "crs": "EPSG:32631+5773"},
    "cm.tif": {"values": HEIGHTS * 100, "SetUnitType": "cm"},
    "feet.tif": {"values": HEIGHTS * 3937 / 1200, "crs": "EPSG:32631+6360"},
    "down.tif": {"values": -HEIGHTS, "crs": "EPSG:32631+5715"},
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_a_terrain_gives_its_heights_in_metres(faceflux, name):
    raster(faceflux.folder / name, **SAVED[name])
    assert bed_of(faceflux, {"raster": name}) == pytest.approx(HEIGHTS, rel=2e-7)


def test_tiles_of_different_scales_join_in_a_list_or_a_vrt(faceflux):
    right = {"values": HEIGHTS[:, 25:], "place": (WEST + 50, 2, 0, NORTH, 0, -2)}
    tiles = [raster(faceflux.folder / "l.tif", HEIGHTS[:, :25]), raster(faceflux.folder / "r.tif", **right)]
    gdal.BuildVRT(str(faceflux.folder / "all.vrt"), [str(faceflux.folder / tile) for tile in tiles])
    np.testing.assert_array_equal(bed_of(faceflux, {"raster": "all.vrt"}), HEIGHTS)
    raster(faceflux.folder / "r.tif", **right | {"values": 2 * HEIGHTS[:, 25:], "SetScale": 0.5})
    np.testing.assert_array_equal(bed_of(faceflux, {"raster": tiles}), HEIGHTS)
    np.testing.assert_array_equal(bed_of(faceflux, BOX, bed={"raster": tiles}), HEIGHTS)
    (faceflux.folder / "r.tif").unlink()
    assert "r.tif" in refusal(faceflux, {"raster": "all.vrt"})


def test_only_the_window_of_a_vast_mosaic_is_read(faceflux):
    """It has 4e10 pixels, and a tile that is lost lies outside the mesh."""
    far = raster(faceflux.folder / "far.tif", place=(WEST + 2e5, 2, 0, NORTH - 2e5, 0, -2))
    tiles = [str(faceflux.folder / name) for name in (raster(faceflux.folder / "a.tif"), far)]
    bounds = (WEST - 1e5, NORTH - 3e5, WEST + 3e5, NORTH + 1e5)
    gdal.BuildVRT(str(faceflux.folder / "all.vrt"), tiles, outputBounds=bounds, VRTNodata=-1)
    os.remove(tiles[1])
    np.testing.assert_array_equal(bed_of(faceflux, BOX, bed={"raster": "all.vrt"}), HEIGHTS)
    part = {"file": "all.vrt", "from": [WEST, NORTH - 20], "to": [WEST + 80, NORTH]}
    np.testing.assert_array_equal(bed_of(faceflux, {"raster": part}), HEIGHTS[:10])
    assert "over the limit" in refusal(faceflux, {"raster": "all.vrt"})


def test_gaps_are_those_of_the_mask_or_the_usual_markers_and_never_a_guess(faceflux):
    def cells(mesh):
        return faceflux.report(still({"raster": mesh}))["cells"]

    holed = np.where(HEIGHTS < 13, -9999, HEIGHTS)
    assert cells(raster(faceflux.folder / "bare.tif", holed)) == 1596
    raster(faceflux.folder / "two.tif", holed, SetNoDataValue=-1)
    assert "give `nodata: -9999`" in refusal(faceflux, {"raster": "two.tif"})
    assert cells({"file": "two.tif", "nodata": -9999}) == 1596
    plain, warped = (str(faceflux.folder / name) for name in ("plain.tif", "warped.tif"))
    raster(faceflux.folder / "plain.tif", 0 * HEIGHTS + 400, crs="EPSG:32630")
    gdal.Warp(warped, plain, dstSRS="EPSG:32631", dstAlpha=True)
    assert set(faceflux.run(still({"raster": warped})).frame()["bed"]) == {400}
    os.remove(warped)
    gdal.Warp(warped, plain, dstSRS="EPSG:32631")
    assert "give `nodata: 0`" in refusal(faceflux, {"raster": warped})


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "+proj=utm +zone=31 +datum=WGS84 +units=ft"])
def test_terrain_not_in_ground_metres_is_refused_with_the_system_that_warps_it_right(faceflux, crs):
    """A plane in UTM, with an undeclared marker that must not be blended into it."""
    to_utm = osr.CoordinateTransformation(system(crs), system("EPSG:32631"))
    x, y, _ = to_utm.GetInverse().TransformPoint(WEST + 5000, NORTH)
    step = 1e-4 if "4326" in crs else 10
    rows, columns = np.mgrid[:60, :60] + 0.5
    points = np.array(to_utm.TransformPoints(np.c_[x + step * columns.ravel(), y - step * rows.ravel()]))
    heights = (400 + 0.01 * (points[:, 0] - WEST)).reshape(60, 60)
    heights[30, 30] = -9999
    mesh = {"raster": raster(faceflux.folder / "a.tif", heights, crs=crs, place=(x, step, 0, y, 0, -step))}
    assert "`mesh.crs: EPSG:32631`" in refusal(faceflux, mesh)
    mesh["crs"] = "EPSG:32631"
    if "ft" in crs:
        assert "`unit: ft`" in refusal(faceflux, mesh)
        mesh["raster"] = {"file": "a.tif", "unit": "m"}
    results = faceflux.run(still(mesh), settings={"output.maps": {"fields": ["bed"]}})
    error = results.frame()["bed"] - 400 - 0.01 * (results.mesh["cell_center"][:, 0] - WEST)
    assert np.median(abs(error)) < 1e-3 and abs(error).max() < 0.06
    pixel = abs(np.linalg.det([points[1, :2] - points[0, :2], points[60, :2] - points[0, :2]]))
    assert results.mesh["cell_volume"].sum() == pytest.approx(3600 * pixel, rel=0.03)
    assert gdal.Open(str(results.path / "bed.tif")).GetSpatialRef().GetAuthorityCode(None) == "32631"


def test_a_system_that_is_given_must_be_in_ground_metres_too(faceflux):
    assert "on the ground there" in refusal(faceflux, BOX | {"crs": "EPSG:3857"})
    assert "no projected" in refusal(faceflux, BOX | {"crs": "EPSG:4326"})
    raster(faceflux.folder / "a.asc", driver="AAIGrid", crs=None, place=(10.5, 1e-4, 0, 46.5, 0, -1e-4))
    assert "`mesh.crs: EPSG:32632`" in refusal(faceflux, {"raster": "a.asc"})
    assert faceflux.report(still({"raster": "a.asc", "crs": "local"}))["volume"] == pytest.approx(1.6e-5)


@pytest.mark.parametrize(("format_", "suffix"), [("geotiff", "tif"), ("asc", "asc")])
@pytest.mark.parametrize("offset", [[0, 0], [-WEST, 80 - NORTH]])
def test_an_exported_map_lies_on_its_terrain(faceflux, format_, suffix, offset):
    terrain = {"file": raster(faceflux.folder / "a.asc", driver="AAIGrid"), "offset": offset}
    maps = {"output.maps": {"fields": ["bed"], "format": format_}}
    written = gdal.Open(str(faceflux.run(still({"raster": terrain}), settings=maps).path / f"bed.{suffix}"))
    back = gdal.Warp("", written, format="MEM", dstSRS="EPSG:32631")
    assert back.GetGeoTransform() == pytest.approx(UTM, abs=1e-5)
    np.testing.assert_array_equal(back.ReadAsArray(), HEIGHTS)


def test_classes_become_values_unblended_and_are_never_taken_for_roughness(faceflux):
    cover = np.where(np.arange(8) < 3, 41, 82) + np.zeros((8, 1))
    cover = {"raster": raster(faceflux.folder / "c.tif", cover, place=(WEST, 10, 0, NORTH, 0, -10))}
    (faceflux.folder / "n.csv").write_text(
        "NLCD;name;landuse;bed\n41;Forest, old;41;0,1\n82;Crops;82;0,035\n"
    )
    for classes in {41: 0.1, 82: 0.035}, "n.csv":
        bed = bed_of(faceflux, BOX, bed=cover | {"classes": classes})
        np.testing.assert_array_equal(bed, np.where(np.arange(40) < 15, 0.1, 0.035) + np.zeros((40, 1)))
    assert "the class 82" in refusal(faceflux, BOX, manning=cover | {"classes": {41: 0.1}})
    assert "give `classes`" in refusal(faceflux, BOX, manning=cover)
    assert "write 1 / 30" in refusal(faceflux, BOX, manning=30)
    faceflux.run(still(BOX, manning={"value": 0.03, "patches": [{"where": f"x < {WEST + 30}", "set": 10}]}))


@pytest.mark.parametrize(
    "text",
    [
        "OID,Value,Count,n\n0,41,9,0.1\n1,0,9,0.5\n",
        ",nlcd,manning\n0,41,0.1\n1,0,0.5\n",
        "class,value\n41,0.1\n",
        "ID,Name,n\n41,wood,0.1\n",
    ],
)
def test_classes_are_not_taken_from_a_column_that_numbers_the_rows(faceflux, text):
    (faceflux.folder / "n.csv").write_text(text.replace("manning", "bed").replace(",n\n", ",bed\n"))
    cover = {"raster": raster(faceflux.folder / "cover.tif", 0 * HEIGHTS + 41), "classes": "n.csv"}
    assert set(bed_of(faceflux, BOX, bed=cover).flat) == {0.1}


@pytest.mark.parametrize("marker", [-999, -99999, 32767, 65535])
def test_a_marker_that_could_be_a_height_is_asked_about(faceflux, marker):
    raster(faceflux.folder / "a.tif", np.where(HEIGHTS < 13, marker, HEIGHTS))
    assert f"`nodata: {marker}`" in refusal(faceflux, {"raster": "a.tif"})
    assert faceflux.report(still({"raster": {"file": "a.tif", "nodata": marker}}))["cells"] == 1596


@pytest.mark.parametrize(
    ("values", "words"),
    [("1 2\n3 *\n", "a.asc:7: '*'"), ("1 2\n3 1.0D+02\n", "a.asc:7"), ("1 2 3\n4 5 6\n", "6 values")],
)
def test_a_text_grid_that_gdal_would_misread_is_refused(faceflux, values, words):
    (faceflux.folder / "a.asc").write_text(
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + values
    )
    assert words in refusal(faceflux, {"raster": "a.asc"})


def test_a_prj_file_that_gdal_passes_over_is_read_or_refused(faceflux):
    mesh = {"raster": raster(faceflux.folder / "a.asc", driver="AAIGrid", crs=None)}
    (faceflux.folder / "a.prj").write_text("\ufeff" + system("EPSG:3857").ExportToWkt(["FORMAT=WKT2"]))
    assert "on the ground there" in refusal(faceflux, mesh)
    (faceflux.folder / "a.prj").write_text("the national grid")
    assert "a.prj: GDAL finds no coordinate system" in refusal(faceflux, mesh)


def test_a_zip_of_a_grid_and_its_prj_is_read(faceflux):
    (faceflux.folder / "in").mkdir()
    raster(faceflux.folder / "in/a.asc", driver="AAIGrid")
    shutil.make_archive(faceflux.folder / "a", "zip", faceflux.folder / "in")
    assert (bed_of(faceflux, {"raster": "a.zip"}) == HEIGHTS).all()


def test_a_vrt_keeps_its_tiles_unit_and_has_no_ground_between_them(faceflux):
    for name, left in ("a.tif", WEST), ("b.tif", WEST + 100):
        raster(faceflux.folder / name, place=(left, *UTM[1:]), SetUnitType="ft")
    gdal.BuildVRT(
        str(faceflux.folder / "a.vrt"), [str(faceflux.folder / name) for name in ("a.tif", "b.tif")]
    )
    bed = faceflux.run(still({"raster": "a.vrt"})).frame()["bed"]
    assert len(bed) == 3200 and bed.mean() == pytest.approx(0.3048 * HEIGHTS.mean())


def test_a_coarse_tile_beside_a_fine_one_makes_no_stairs(faceflux):
    raster(faceflux.folder / "fine.tif", HEIGHTS[:4, :4])
    coarse = HEIGHTS.reshape(10, 4, 10, 4).mean(axis=(1, 3))
    raster(faceflux.folder / "coarse.tif", coarse, place=(WEST, 8, 0, NORTH, 0, -8))
    bed = bed_of(faceflux, {"raster": ["coarse.tif", "fine.tif"]})
    assert bed[2:-2, 2:-2] == pytest.approx(HEIGHTS[2:-2, 2:-2])


def square(left, side):
    corners = [(0, 0), (side, 0), (side, side), (0, side), (0, 0)]
    return "POLYGON((" + ",".join(f"{WEST + left + x} {NORTH - 60 + y}" for x, y in corners) + "))"


def features(path, driver, crs, **layers):
    source = ogr.GetDriverByName(driver).CreateDataSource(str(path))
    for name, rows in layers.items():
        layer = source.CreateLayer(name, system(crs), options=["GEOMETRY=AS_WKT"] * (driver == "CSV"))
        layer.CreateField(ogr.FieldDefn("kind", ogr.OFTString))
        layer.CreateField(ogr.FieldDefn("height", ogr.OFTReal))
        for text, kind, height in rows:
            feature = ogr.Feature(layer.GetLayerDefn())
            geometry = ogr.CreateGeometryFromWkt(text, system("EPSG:32631"))
            geometry.TransformTo(system(crs))
            feature.SetGeometry(geometry)
            feature.SetField("kind", kind)
            feature.SetField("height", height)
            layer.CreateFeature(feature)
    return path.name


HOUSES = [(square(10, 10), "house", 3), (square(30, 20), "house", 7.5), (square(60, 10), "shed", 2)]


def raised(faceflux, where, by=1, mesh=BOX | {"crs": "EPSG:32631"}, status=0):
    """The volume, or the refusal."""
    results = faceflux.run(
        still(mesh, bed={"value": 0, "patches": [{"where": where, "add": by}]}), status=status
    )
    return results.process.stderr if status else results.frame()["bed"] @ results.mesh["cell_volume"]


@pytest.mark.parametrize(
    ("name", "driver", "crs"),
    [
        ("a.shp", "ESRI Shapefile", "EPSG:32231"),
        ("a.gpkg", "GPKG", "EPSG:3857"),
        ("a.geojson", "GeoJSON", "EPSG:4326"),
        ("a.csv", "CSV", "EPSG:32631"),
    ],
)
def test_outlines_in_any_system_are_filtered_and_give_their_attribute(faceflux, name, driver, crs):
    where = {"polygons": features(faceflux.folder / name, driver, crs, houses=HOUSES)}
    assert raised(faceflux, where) == 600
    assert raised(faceflux, where | {"filter": "kind = 'house'"}, {"attribute": "height"}) == 3300
    assert "kind, height" in raised(faceflux, where | {"filter": '"knid" != 3'}, status=2)
    assert "'house', which is no value" in raised(faceflux, where, {"attribute": "kind"}, status=2)


def test_a_file_of_several_layers_asks_which_and_lines_have_a_width(faceflux):
    levee = [(f"LINESTRING({WEST - 9} {NORTH - 20},{WEST + 99} {NORTH - 20})", "levee", 10)]
    name = features(faceflux.folder / "a.gpkg", "GPKG", "EPSG:4326", houses=HOUSES, levees=levee)
    assert "`layer` (it has: houses, levees)" in raised(faceflux, {"polygons": name}, status=2)
    assert "`lines`" in raised(faceflux, {"polygons": name, "layer": "levees"}, status=2)
    strip = {"lines": name, "layer": "levees", "width": 4}
    assert raised(faceflux, strip, {"attribute": "height", "unit": "ft"}) == pytest.approx(320 * 3.048)
    assert "mesh.crs" in raised(faceflux, strip, mesh=BOX, status=2)


SMALL = {"box": {"cells": [24, 24], "to": [6, 6]}}
OUTER, HOLE = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0)], [(1, 1), (2, 1), (2, 2), (1, 2), (1, 1)]
OTHER = [(3, 3), (5.5, 3), (5.5, 5), (3, 5)]


@pytest.mark.parametrize("width", [0.03, 0.003])
@pytest.mark.parametrize("shape", ["quad", "triangle"])
def test_a_line_narrower_than_the_cells_holds_water_back(faceflux, shape, width):
    """A cell that the line crosses may hold the water of its near part."""
    (faceflux.folder / "a.txt").write_text("LINESTRING (2.2 -1, 4.1 7)")
    bed = {"value": 0, "patches": [{"where": {"lines": "a.txt", "width": width}, "set": 5}]}
    deck = water({"box": SMALL["box"] | {"shape": shape}}, {"depth": "x < 2"}, {"end": 9}, bed=bed)
    maps = {"fields": ["depth"], "format": "asc", "cell_size": 0.05}
    results = faceflux.run(deck, settings={"output.maps": maps})
    x, y = results.mesh["cell_center"].T[:2]
    beyond = results.frame()["depth"][x > 2.2 + 1.9 / 8 * (y + 1) + 0.17]
    assert len(beyond) > 200 and not beyond.any()
    x, y = np.meshgrid(np.arange(0.025, 6, 0.05), np.arange(5.975, 0, -0.05))
    depth, ahead = np.loadtxt(results.path / "depth.asc", skiprows=6), x - 2.2 - 1.9 / 8 * (y + 1)
    assert not depth[ahead > 0.02].any() and depth[ahead < -0.1].min() > 0.2


def rows(form, corners):
    return "".join(form.format(i=i + 1, x=x, y=y) + "\n" for i, (x, y) in enumerate(corners))


TYPED = {
    "labels": ("id,y,x\n" + rows("a,{y},{x}", OUTER + HOLE) + rows("b,{y},{x}", OTHER), 19),
    "commas": ((rows("1;{x};{y}", OUTER + HOLE) + "\n" + rows("2;{x};{y}", OTHER)).replace(".", ","), 19),
    "qgis": (
        "X,Y,fid,vertex_index,vertex_part_ring\n"
        + rows("{x},{y},1,{i},0", OUTER)
        + rows("{x},{y},1,{i},1", HOLE)
        + rows("{x},{y},2,{i},0", OTHER),
        19,
    ),
    "closed rings": ("Polygon (5 corners)\n" + rows("{x} {y}", OUTER + OTHER), 20),
    "label once": ("name,x,y\nHall" + rows(",{x},{y}", OUTER[:4]) + "Barn" + rows(",{x},{y}", OTHER), 20),
    "corner numbers": ("corner,x,y\n" + rows("{i},{x},{y}", OUTER[:4]) + rows("{i},{x},{y}", OTHER), 20),
    "heights": ("x,y,RL\n0,0,5\n2,0,5\n4,0,5\n4,4,6\n2,4,6\n0,4,6\n", 16),
    "wkt": (
        "a;MULTIPOLYGON Z (((0 0 1,4 0 1,4 4 1,0 4 1,0 0 1),(1 1 1,2 1 1,2 2 1,1 2 1)))\n"
        "b;Polygon((3 3,5.5 3,\n5.5 5,3 5))\n",
        19,
    ),
    "geojson": (json.dumps({"type": "MultiPolygon", "coordinates": [[OUTER, HOLE], [OTHER]]}), 19),
    "north first": ("N,E\n" + rows("{y},{x}", [(0, 0), (6, 0), (6, 1), (0, 1)]), 6),
    "mistyped label": (
        "x,y,owner\n" + rows("{x},{y},Hall", OUTER[:3]) + "0,4,Hal\n" + rows("{x},{y},Barn", OTHER),
        "a.txt:5: the outline that starts at (0, 4) has too few corners",
    ),
    "two corners": ("0,0\n1,0\n", "a.txt:2: the outline that starts at (0, 0) has too few corners"),
    "typo": ("0,0\n1,0\n1,x\n0,1\n", "a.txt:3: 'x' in column 2"),
    "first typo": ("x,y\nn/a,0\n1,0\n1,1\n0,1\n", "a.txt:2: 'n/a' in column 1"),
    "gap": ("0,0\n1,0\n1,1\n\n5,5\n6,5\n6,6\n", "a.txt:5: the empty line above may or may not"),
    "unnamed": ("1,0,0\n2,1,0\n3,1,1\n", "put x and y over"),
    "doubt": ("x,y,bldg\n" + rows("{x},{y},7", OUTER[:4]) + rows("{x},{y},8", OTHER), "give `label: 3`"),
    "bad wkt": ("POLYGON ((0 0,4 0,4 4))\nPOLYGON (2 2,3 2,3 3)\n", "feature 2: its well-known text"),
    "bad json": ('{"type": "Polygon",\n"coordinates": [[[0, 0]', "a.txt: GDAL cannot open it"),
    "point": ('{"type": "Point", "coordinates": [1, 1]}', "a POINT encloses no region"),
}


@pytest.mark.parametrize("name", TYPED)
def test_outlines_in_text_have_their_area_or_are_refused_with_the_cause(faceflux, name):
    text, expected = TYPED[name]
    (faceflux.folder / "a.txt").write_text(text, encoding="utf-16")
    if isinstance(expected, str):
        assert expected in raised(faceflux, {"polygons": "a.txt"}, mesh=SMALL, status=2)
    else:
        assert raised(faceflux, {"polygons": "a.txt"}, mesh=SMALL) == expected


@pytest.fixture
def server(tmp_path):
    """On loopback, with a sound raster to offer. Gives its address, and the list of those who connected."""
    raster(tmp_path / "a.tif")
    visitors = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            visitors.append(arguments[1])
            super().__init__(*arguments, directory=tmp_path)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{listener.server_port}", visitors
        listener.shutdown()


def vrt(folder, source, inside="", kind=""):
    (folder / "a.vrt").write_text(
        f'<VRTDataset rasterXSize="40" rasterYSize="40"><GeoTransform>{str(UTM)[1:-1]}</GeoTransform>'
        f'<VRTRasterBand dataType="Float32" band="1" {kind}>{inside}<SimpleSource>'
        f"<SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    return {"raster": "a.vrt"}


@pytest.mark.parametrize(
    "source",
    [
        "/vsicurl/{}/a.tif",
        "/vsicurl?url={}/a.tif",
        "/vsicurl_streaming/{}/a.tif",
        "/vsizip//vsicurl/{}/a.zip/a.tif",
        "{}/a.tif",
        "vrt:///vsicurl/{}/a.tif",
        'NETCDF:"{}/a.nc":z',
        "WMS:{}/a",
    ],
)
def test_a_vrt_reaches_no_server(faceflux, server, source):
    address, visitors = server
    assert "a.vrt" in refusal(faceflux, vrt(faceflux.folder, source.format(address)))
    assert not visitors
    gdal.Open(f"/vsicurl/{address}/a.tif")
    assert visitors


def test_a_coordinate_system_is_not_fetched(faceflux, server):
    address, visitors = server
    link = {"type": "link", "properties": {"href": f"{address}/crs"}}
    (faceflux.folder / "a.json").write_text(
        json.dumps({"type": "Polygon", "crs": link, "coordinates": [OUTER]})
    )
    raised(faceflux, {"polygons": "a.json"}, mesh=SMALL)
    assert "no projected" in refusal(faceflux, BOX | {"crs": f"{address}/crs"})
    assert not visitors


def test_code_in_a_vrt_is_not_run_whatever_the_environment_allows(faceflux, monkeypatch):
    monkeypatch.setenv("GDAL_VRT_ENABLE_PYTHON", "YES")
    code = (
        "<PixelFunctionType>f</PixelFunctionType><PixelFunctionLanguage>Python</PixelFunctionLanguage>"
        "<PixelFunctionCode>def f(*a, **k): open('ran', 'w')</PixelFunctionCode>"
    )
    mesh = vrt(faceflux.folder, raster(faceflux.folder / "a.tif"), code, 'subClass="VRTDerivedRasterBand"')
    assert "Python" in refusal(faceflux, mesh) and not (faceflux.folder / "ran").exists()


def test_a_gas_loads_no_gdal_and_a_program_without_it_says_so(faceflux, monkeypatch):
    mesh = {"raster": raster(faceflux.folder / "a.tif")}
    alone = shutil.copy(PROGRAM, faceflux.folder)
    for library in PROGRAM.parent.glob("libfaceflux.so.*"):
        shutil.copy(library, faceflux.folder)
    told = subprocess.run([alone, "check", faceflux.deck(still(mesh))], capture_output=True, text=True)
    assert told.returncode == 2 and "maps need GDAL" in told.stderr
    monkeypatch.setenv("LD_DEBUG", "files")
    assert "libgdal" not in faceflux.run(TUBE).process.stderr
    assert "libgdal" in faceflux.run(still(mesh)).process.stderr


def test_check_says_each_maps_system_and_range(faceflux):
    (line,) = faceflux.report(still({"raster": raster(faceflux.folder / "a.tif", SetUnitType="cm")}))[
        "inputs"
    ]
    assert "UTM zone 31N" in line and "from 0.1 to 1.27 once converted from cm" in line


def test_resuming_a_finished_run_leaves_its_maps_of_terrain_below_the_cell(faceflux):
    box = {"box": {"cells": [10, 4], "to": [100, 40]}}
    river = {"q": {"type": "inflow", "discharge": 5, "where": "x > 80"}}
    bed = {"value": "0.01 * x + 0.2 * sin(y)", "resolution": 2}
    deck = water(box, {"level": 0.4}, {"end": 100}, None, river, bed=bed, manning=0.03)
    deck["output"] = {"every": 0, "maps": {"fields": ["max_depth", "arrival_time", "wet_duration"]}}

    def maps_after(*arguments):
        folder = faceflux.run(deck, *arguments, output="out").path
        return {path.name: path.read_bytes() for path in folder.glob("*.tif")}

    first = maps_after()
    assert len(first) == 3 and maps_after("--resume") == first
