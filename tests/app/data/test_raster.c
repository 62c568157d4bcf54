#include "app/data/geotiff.h"
#include "tests/mesh/support.h"

#define SIZE "ncols 3\nnrows 2\n"
#define HEADER SIZE "xllcorner 382249.7\nyllcorner 6354265.4\ncellsize 0.3\nNODATA_value -1\n"

static const double west = 382249.7, south = 6354265.4, step = 0.3;

static ff_status parse(const char *content, ff_raster *raster, ff_error *error)
{
    ff_text text = text_of(content);
    ff_status status = raster_parse("r", &text, raster, error);
    text_destroy(&text);
    return status;
}

/* In pixels from the map's corner. */
static double sample(const ff_raster *raster, double u, double v)
{
    return raster_sample(raster, west + u * step, south + v * step);
}

TEST(sampling_is_bilinear_exact_at_centres_and_never_takes_nodata)
{
    static const char *const saved[] = {(HEADER "4.5 7 -1\n1 2 3\n"), (HEADER "4.5 7\nnan 1\n2 3"),
                                        (HEADER "4.5 7 -inf\n1 2 3\n"),
                                        "NROWS\t2\r\nNCOLS\t3\r\nXLLCENTER 382249,85\r\nYLLCENTER "
                                        "6354265,55\r\nDX 0,3\r\nDY 0,3\r\n4,5 7 -9999 \r\n1 2 3\r\n"};
    for (int i = 0; i < FF_LENGTH(saved); i++) {
        ff_raster raster = {0};
        ff_error error;
        assert_ok(parse(saved[i], &raster, &error));
        assert_near(sample(&raster, 1.5, 1.5), 7, 0);
        assert_near(sample(&raster, 0.75, 1), (1.25 + 5.125) / 2, 1e-7);
        assert_near(sample(&raster, 2, 1), (2 + 3 + 7) / 3.0, 1e-7);
        assert_near(sample(&raster, 0.5, -0.9), 1, 0);
        assert_true(isnan(sample(&raster, 0.5, -1.1)));
        assert_near(sample(&raster, 2.5, 1.5), 3, 0);
        assert_refused(raster_refuse_point(&raster, 0, 0, &error),
                       "outside r, which covers x from 382249.7 to 382250.6");
        raster_destroy(&raster);
    }
}

TEST(a_gap_wider_than_two_pixels_has_no_height_in_its_middle)
{
    ff_raster raster = {0};
    ff_error error;
    assert_ok(parse(HEADER "-1 -1 5\n-1 -1 6\n", &raster, &error));
    assert_true(isnan(sample(&raster, 0.5, 0.5)));
    assert_refused(raster_refuse_point(&raster, west + 0.1, south + 0.1, &error),
                   "only NODATA at (382249.8, 6354265.5)");
    raster_destroy(&raster);
}

TEST(a_faulty_grid_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {HEADER "1 2 3\n4 5", "r:8: the file ends where another pixel's value should be"},
        {HEADER "1 2 3\n4 5\n6\n", "r:8: the line ends"},
        {HEADER "1 2 3\n4 5 6\n7 8 9\n", "r:9: there are more values"},
        {HEADER "1 2 3\n4 5x 6\n", "r:8: expected another pixel's value, but found '5x'"},
        {SIZE "ncols 3\n", "r:3: ncols is given twice"},
        {SIZE "xllcorner 0\nyllcorner 0\ncellsize 0\n1 2 3 4 5 6", "must be positive"},
        {"ncols 30000\nnrows 30000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1", "truncated"},
        {"ncols 1e6\nnrows 1e6\nxllcorner 0\nyllcorner 0\ncellsize 1\n1", "over the limit"},
        {SIZE "xllcorner 151.7\nyllcorner -32.9\ncellsize 0.000277777778\n1 2 3 4 5 6",
         "gdalwarp -t_srs EPSG:32756"},
    };
    for (int i = 0; i < FF_LENGTH(cases); i++) {
        ff_raster raster = {0};
        ff_error error;
        assert_refused(parse(cases[i][0], &raster, &error), cases[i][1]);
        raster_destroy(&raster);
    }
}

static void assert_reads_back(const char *path, const ff_raster *written, ff_raster *read)
{
    ff_error error;
    assert_ok(raster_read(path, read, &error));
    assert_int_equal(read->columns, written->columns);
    assert_int_equal(read->rows, written->rows);
    assert_memory_equal(read->step, written->step, sizeof read->step);
    assert_near(read->corner[0], written->corner[0], 0);
    assert_near(read->corner[1], written->corner[1], 1e-9);
    assert_memory_equal(read->values, written->values, sizeof(double) * read->columns * read->rows);
}

TEST(a_written_map_reads_back_exactly_and_keeps_its_coordinate_system)
{
    test_path folder = scratch_folder(), grid = path_in(&folder, "a.asc"), tiff = path_in(&folder, "b.tif");
    char wkt[] = "PROJCS[\"x\",GEOGCS[\"y\",AUTHORITY[\"EPSG\",\"4283\"]],AUTHORITY[\"EPSG\",\"28356\"]]";
    ff_raster map = {NULL,        2, 2, {west, south}, {0.3, 0.7}, (double[]){1.0 / 3, NAN, -9999, 1e-9},
                     {.wkt = wkt}},
              read = {0};
    ff_error error;
    assert_ok(raster_write_esri(grid.text, &map, &error));
    assert_reads_back(grid.text, &map, &read);
    assert_string_equal(read.crs.wkt, wkt);
    raster_destroy(&read);
    assert_ok(raster_write_geotiff(tiff.text, &map, &error));
    assert_reads_back(tiff.text, &map, &read);
    assert_int_equal(read.crs.keys[15], 28356);
    raster_destroy(&read);
    write_file(&folder, "a.prj", "GEOGCS[\"GCS_WGS_1984\"]");
    assert_refused(raster_read(grid.text, &read, &error), "in degrees");
    raster_destroy(&read);
    assert_int_equal(raster_write_geotiff(path_in(&folder, "no/b.tif").text, &map, &error), FF_SYSTEM_FAILED);
    remove_folder(&folder);
}

TEST(the_files_beside_a_map_can_mark_its_gaps_or_refuse_it)
{
    static const char *const refused[][3] = {
        {"a.prj", "PROJCS[\"x\",UNIT[\"Foot_US\",0.3048006096012192]]", "is in feet"},
        {"a.asc.aux.xml", "<PAMDataset><Scale>0.01</Scale></PAMDataset>", "gdal_translate -unscale"},
        {"a.asc.msk", "", "a mask"},
    };
    test_path folder = scratch_folder(), grid = write_file(&folder, "a.asc", HEADER "0 2 3\n4 5 6\n");
    ff_raster raster = {0};
    ff_error error;
    write_file(&folder, "a.asc.aux.xml",
               "<PAMDataset><NoDataValue>0.00000000000000E+00</NoDataValue></PAMDataset>");
    assert_ok(raster_read(grid.text, &raster, &error));
    assert_true(isnan(raster.values[3]) && raster.values[4] == 2);
    for (int i = 0; i < FF_LENGTH(refused); i++) {
        raster_destroy(&raster);
        test_path sidecar = write_file(&folder, refused[i][0], refused[i][1]);
        assert_refused(raster_read(grid.text, &raster, &error), refused[i][2]);
        assert_int_equal(remove(sidecar.text), 0);
    }
    raster_destroy(&raster);
    remove_folder(&folder);
}

static void append_mask(const char *path)
{
    TIFF *tiff = TIFFOpen(path, "a");
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 1);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFWriteScanline(tiff, (uint8_t[]){0}, 0, 0);
    TIFFClose(tiff);
}

TEST(a_geotiff_in_feet_or_with_a_mask_is_refused)
{
    test_path folder = scratch_folder(), path = path_in(&folder, "a.tif");
    uint16_t keys[] = {1, 1, 0, 1, GEO_KEY_LENGTH_UNIT, 0, 1, GEO_UNIT_US_FOOT};
    ff_raster map = {NULL, 1, 1, {west, south}, {1, 1}, (double[]){5}, {.keys = keys, .key_count = 8}};
    ff_raster read = {0};
    ff_error error;
    assert_ok(raster_write_geotiff(path.text, &map, &error));
    assert_refused(raster_read(path.text, &read, &error), "is in feet");
    raster_destroy(&read);
    map.crs = (ff_crs){0};
    assert_ok(raster_write_geotiff(path.text, &map, &error));
    append_mask(path.text);
    assert_refused(raster_read(path.text, &read, &error), "a mask");
    raster_destroy(&read);
    remove_folder(&folder);
}

/* 20 x 18 big-endian pixels in four tiles, with the value column - row. The first pixel's centre is at (100,
 * 500). */
static void write_tiled(const char *path)
{
    static const TIFFFieldInfo tags[] = {
        {GEO_TAG_MATRIX, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "matrix"},
        {GEO_TAG_KEYS, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
        {GEO_TAG_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"}};
    static const int layout[][2] = {{TIFFTAG_IMAGEWIDTH, 20},
                                    {TIFFTAG_IMAGELENGTH, 18},
                                    {TIFFTAG_TILEWIDTH, 16},
                                    {TIFFTAG_TILELENGTH, 16},
                                    {TIFFTAG_BITSPERSAMPLE, 16},
                                    {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT},
                                    {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                                    {TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL}};
    TIFF *tiff = TIFFOpen(path, "wb");
    TIFFMergeFieldInfo(tiff, tags, FF_LENGTH(tags));
    for (int i = 0; i < FF_LENGTH(layout); i++)
        TIFFSetField(tiff, layout[i][0], layout[i][1]);
    TIFFSetField(tiff, GEO_TAG_MATRIX, 16, (double[16]){2, 0, 0, 100, 0, -2, 0, 500, [15] = 1});
    TIFFSetField(tiff, GEO_TAG_KEYS, 8, (uint16_t[]){1, 1, 0, 1, GEO_KEY_RASTER, 0, 1, GEO_PIXEL_IS_POINT});
    TIFFSetField(tiff, GEO_TAG_METADATA, "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item>");
    for (int tile = 0; tile < 4; tile++) {
        int16_t values[256];
        for (int i = 0; i < 256; i++)
            values[i] = (int16_t)(tile % 2 * 16 + i % 16 - tile / 2 * 16 - i / 16);
        TIFFWriteEncodedTile(tiff, tile, values, sizeof values);
    }
    TIFFClose(tiff);
}

TEST(a_tiled_and_scaled_geotiff_of_points_lies_where_its_matrix_says)
{
    test_path folder = scratch_folder(), path = path_in(&folder, "a.tif");
    write_tiled(path.text);
    ff_raster raster = {0};
    ff_error error;
    assert_ok(raster_read(path.text, &raster, &error));
    for (int row = 0; row < 18; row++)
        for (int column = 0; column < 20; column++)
            assert_near(raster_sample(&raster, 100 + 2 * column, 500 - 2 * row), 0.5 * (column - row), 0);
    raster_destroy(&raster);
    remove_folder(&folder);
}

static void check_terrain(const char *name, int32_t valid, double mean, double top)
{
    ff_raster raster = {0};
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(raster_read(data_path(name).text, &raster, &error));
    assert_near(raster.corner[1] + raster.rows * raster.step[1], top, 0);
    assert_ok(raster_make_mesh(&raster, &mesh, &error));
    finish(&mesh);
    assert_int_equal(mesh.cell_count, valid);
    double sum = 0;
    for (int32_t cell = 0; cell < mesh.cell_count; cell++)
        sum += raster_sample(&raster, mesh.cell_center[2 * cell], mesh.cell_center[2 * cell + 1]);
    assert_near(sum / valid, mean, 1e-6);
    mesh_destroy(&mesh);
    raster_destroy(&raster);
}

TEST(public_terrain_has_its_known_pixels_and_mean)
{
    check_terrain("water/terrain/vinschgau.tif", 252 * 194 - 445, 2178.923635, 5193000);
    check_terrain("water/terrain/west_bijou_gully.asc", 3827 - 2739, 1708.477515, 4380220 + 89 * 3);
    ff_raster raster = {0};
    ff_error error;
    assert_refused(raster_read(data_path("water/terrain/tiled_degrees.tif").text, &raster, &error),
                   "EPSG:32614");
    raster_destroy(&raster);
    assert_ok(raster_read(data_path("water/monai/bathymetry.asc").text, &raster,
                          &error)); /* small, but in metres */
    raster_destroy(&raster);
    assert_ok(raster_read(data_path("water/merewether/topography.asc").text, &raster, &error));
    for (int i = 0; i < 416; i++) /* the domain's west and east edges */
        assert_false(isnan(raster_sample(&raster, 382250.1, 6354265.1 + i) +
                           raster_sample(&raster, 382570.9, 6354265.1 + i)));
    raster_destroy(&raster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampling_is_bilinear_exact_at_centres_and_never_takes_nodata),
        cmocka_unit_test(a_gap_wider_than_two_pixels_has_no_height_in_its_middle),
        cmocka_unit_test(a_faulty_grid_is_refused_with_the_cause),
        cmocka_unit_test(a_written_map_reads_back_exactly_and_keeps_its_coordinate_system),
        cmocka_unit_test(the_files_beside_a_map_can_mark_its_gaps_or_refuse_it),
        cmocka_unit_test(a_geotiff_in_feet_or_with_a_mask_is_refused),
        cmocka_unit_test(a_tiled_and_scaled_geotiff_of_points_lies_where_its_matrix_says),
        cmocka_unit_test(public_terrain_has_its_known_pixels_and_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
