/* Structured CGNS zones, their interfaces and their coordinates. */
#include "tests/mesh/cgns_writer.h"

static const test_grid block = {.size = {4, 3, 3}};

/* Left-handed: i runs down z, j along y, and k down x. */
static void turn(const int at[3], double point[3])
{
    point[0] = 5 - at[2];
    point[2] = 2 - at[0];
}

TEST(turned_and_left_handed_blocks_join_with_or_without_a_record)
{
    for (int way = 0; way < 3; way++) {
        cgns_file file = {.is_adf = way == 1};
        cgns_begin(&file, 3);
        double zone = put_block(&file, "a", block);
        put_block(&file, "b", (test_grid){{3, 3, 3}, .map = turn});
        if (way < 2) /* the second has a wrong Transform */
            put_integers(
                &file,
                put_interface(&file, zone, "joint", "b", NULL, LIST(4, 1, 1, 4, 3, 3, 3, 1, 3, 1, 3, 3)),
                "Transform", "\"int[IndexDimension]\"", LIST(-3, 2, way ? 1 : -1));
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(mesh.node_count, 54);
        assert_int_equal(joints_in_doubt(&mesh), way == 2 ? 4 : 0);
        expect_mesh(&mesh, 20, 48, 20, way == 2 ? 2 : 0);
    }
}

TEST(gmsh_s_donor_names_and_blank_conditions_are_understood)
{
    cgns_file file = {0};
    cgns_begin(&file, 2);
    double zone = put_block(&file, "fluid_1", (test_grid){.size = {2, 2, 1}});
    put_block(&file, "fluid_2", (test_grid){{2, 2, 1}, {1, 0, 0}, NULL});
    put_interface(&file, zone, "joint", "fluid 2", NULL, LIST(2, 1, 2, 2, 1, 1, 1, 2));
    put_condition(&file, zone, "C00002", "Null", NULL, "PointRange", LIST(2, 1, 2, 2));
    ff_mesh mesh = cgns_mesh(&file);
    expect_mesh(&mesh, 2, 6, 2, 0);
}

TEST(each_location_names_the_same_side)
{
    static const struct {
        const char *location, *set;
        int count, values[27];
    } ways[] = {
        {NULL, "PointRange", 6, {4, 3, 1, 4, 1, 3}},
        {"IFaceCenter", "PointRange", 6, {4, 1, 1, 4, 2, 2}},
        {"FaceCenter", "PointRange", 6, {4, 1, 1, 4, 2, 2}},
        {"FaceCenter", "PointRange", 6, {4, 1, 1, 4, 3, 3}},
        {"CellCenter", "PointRange", 6, {3, 1, 1, 3, 2, 2}},
        {"IFaceCenter", "PointList", 12, {4, 1, 1, 4, 2, 1, 4, 1, 2, 4, 2, 2}},
        {"Vertex", "PointList", 27, {4, 1, 1, 4, 2, 1, 4, 3, 1, 4, 1, 2, 4, 2,
                                     2, 4, 3, 2, 4, 1, 3, 4, 2, 3, 4, 3, 3}},
    };
    for (int i = 0; i < FF_LENGTH(ways); i++) {
        cgns_file file = {0};
        cgns_begin(&file, 3);
        put_condition(&file, put_block(&file, "a", block), "out", "BCOutflow", ways[i].location, ways[i].set,
                      ways[i].values, ways[i].count);
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(faces_on(&mesh, "out"), 4);
        for (int face = 0; face < 4; face++) {
            double center[3];
            mesh_face_center(&mesh, mesh.boundary_faces[mesh.boundaries[0].members[face]], center);
            assert_near(center[0], 3, 1e-6);
        }
        expect_mesh(&mesh, 12, 32, 12, 1);
    }
}

/* Radius, angle in eighths of a turn, and height. */
static void polar(const int at[3], double point[3])
{
    point[1] = at[1] * M_PI / 4;
}

TEST(an_o_grid_in_cylindrical_coordinates_closes_about_its_axis)
{
    for (int way = 0; way < 4; way++) {
        cgns_file file = {.is_single = way & 1};
        cgns_begin(&file, 3);
        double zone = put_zone(&file, "pipe", "Structured", LIST(3, 9, 3, 2, 8, 2, 0, 0, 0));
        put_points(&file, zone, (test_grid){{3, 9, 3}, .map = polar}, way & 1 ? "R Theta X" : "R Theta Z");
        if (way & 2)
            put_interface(&file, zone, "seam", "pipe", NULL, LIST(1, 1, 1, 3, 1, 3, 1, 9, 1, 3, 9, 3));
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(mesh.cell_shape[0], FF_PRISM);
        expect_mesh(&mesh, 32, 48, 2 * 8 * 2 * sin(M_PI / 4), way & 2 ? 0 : 2);
    }
}

static void sphere(const int at[3], double point[3])
{
    float latitude = (float)(at[1] * M_PI / 2);
    double radius = 1 + at[0];
    point[0] = radius * cosf(latitude);
    point[1] = radius * sinf(latitude) * cos(at[2] * M_PI / 2);
    point[2] = radius * sinf(latitude) * sin(at[2] * M_PI / 2);
}

TEST(a_stated_pole_collapses_in_spite_of_rounding)
{
    cgns_file file = {.is_single = true};
    cgns_begin(&file, 3);
    double zone = put_block(&file, "shell", (test_grid){{2, 3, 5}, .map = sphere});
    put_interface(&file, zone, "seam", "shell", NULL, LIST(1, 1, 1, 2, 3, 1, 1, 1, 5, 2, 3, 5));
    put_condition(&file, zone, "pole", "BCDegenerateLine", NULL, "PointRange", LIST(1, 3, 1, 2, 3, 5));
    ff_mesh mesh = cgns_mesh(&file);
    expect_mesh(&mesh, 8, 16, 4.0 / 3 * (8 - 1), 0);
}

/* Around a plate from x = 0 to 1, with a wake to x = 2. */
static void c_grid(const int at[3], double point[3])
{
    point[0] = at[0] == 2 && at[1] ? -1 : abs(at[0] - 2);
    point[1] = at[0] == 2 ? 0 : at[0] < 2 ? -at[1] : at[1];
}

TEST(a_c_grid_joins_in_its_wake_and_keeps_both_sides_of_a_plate)
{
    for (int has_record = 0; has_record < 2; has_record++) {
        cgns_file file = {0};
        cgns_begin(&file, 2);
        double zone = put_block(&file, "c", (test_grid){{5, 2, 1}, .map = c_grid});
        put_condition(&file, zone, "below", "BCWall", NULL, "PointRange", LIST(2, 1, 3, 1));
        put_condition(&file, zone, "above", "BCWall", NULL, "PointRange", LIST(3, 1, 4, 1));
        put_condition(&file, zone, "far", "BCFarfield", "JFaceCenter", "PointRange", LIST(1, 2, 4, 2));
        if (has_record)
            put_integers(&file, put_interface(&file, zone, "wake", "c", NULL, LIST(1, 1, 2, 1, 5, 1, 4, 1)),
                         "Transform", "\"int[IndexDimension]\"", LIST(-1, -2));
        ff_mesh mesh = cgns_mesh(&file);
        assert_true(faces_on(&mesh, "below") == 1 && faces_on(&mesh, "above") == 1 &&
                    faces_on(&mesh, "far") == 4);
        assert_int_equal(mesh.face_cells[mesh.boundary_faces[mesh.boundaries[0].members[0]]][0], 1);
        assert_int_equal(joints_in_doubt(&mesh), !has_record);
        expect_mesh(&mesh, 4, 8, 4, has_record ? 1 : 3);
    }
}

/* Three blocks in a row, of which the first two may have an interface. Gives the last two. */
static void put_row(cgns_file *file, bool has_record, double zones[2])
{
    cgns_begin(file, 3);
    double first = put_block(file, "a", block);
    zones[0] = put_block(file, "b", (test_grid){{4, 3, 3}, {3, 0, 0}, NULL});
    zones[1] = put_block(file, "c", (test_grid){{4, 3, 3}, {6, 0, 0}, NULL});
    if (has_record)
        put_interface(file, first, "joint", "b", NULL, LIST(4, 1, 1, 4, 3, 3, 1, 1, 1, 1, 3, 3));
}

TEST(a_condition_on_either_side_keeps_blocks_apart)
{
    for (int way = 0; way < 6; way++) {
        cgns_file file = {0};
        double zones[2];
        int has_record = way % 2, sides = 1 + way / 2;
        put_row(&file, has_record, zones);
        if (sides & 1)
            put_condition(&file, zones[0], "plate", "BCWall", NULL, "PointRange", LIST(4, 1, 1, 4, 3, 3));
        if (sides & 2)
            put_condition(&file, zones[1], "plate", "BCWall", NULL, "PointRange", LIST(1, 1, 1, 1, 3, 3));
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(faces_on(&mesh, "plate"), sides == 3 ? 8 : 4);
        assert_true(warns_of(&mesh, "parts that share no node") &&
                    joints_in_doubt(&mesh) == (has_record ? 0 : 4));
        expect_mesh(&mesh, 36, 88, 36, has_record ? 2 : 4);
    }
}

TEST(a_joint_that_is_not_recorded_stays_in_doubt_beside_one_that_is)
{
    cgns_file file = {0};
    double zones[2];
    put_row(&file, true, zones);
    ff_mesh mesh = cgns_mesh(&file);
    assert_true(warns_of(&mesh, "/Base/b: its face at (6, 0.5, 0.5) lies on one of 'c' with no interface"));
    assert_int_equal(joints_in_doubt(&mesh), 4);
    expect_mesh(&mesh, 36, 80, 36, 2);
}

/* The recorded joints on its two sides merge all the nodes of a plate that is one face long. */
TEST(a_short_plate_between_recorded_joints_is_not_lost)
{
    for (int has_condition = 0; has_condition < 2; has_condition++) {
        cgns_file file = {0};
        cgns_begin(&file, 2);
        double zone = put_block(&file, "a", (test_grid){.size = {4, 2, 1}});
        put_block(&file, "b", (test_grid){{4, 2, 1}, {0, 1, 0}, NULL});
        put_interface(&file, zone, "before", "b", NULL, LIST(1, 2, 2, 2, 1, 1, 2, 1));
        put_interface(&file, zone, "behind", "b", NULL, LIST(3, 2, 4, 2, 3, 1, 4, 1));
        if (has_condition)
            put_condition(&file, zone, "plate", "BCWall", NULL, "PointRange", LIST(2, 2, 3, 2));
        ff_mesh mesh = cgns_mesh(&file);
        assert_true(has_condition || warns_of(&mesh, "its face at (1.5, 1) lies on one of 'b'"));
        assert_int_equal(joints_in_doubt(&mesh), !has_condition);
        expect_mesh(&mesh, 6, has_condition ? 12 : 10, 6, 2 - has_condition);
    }
}

static void put_motion(const cgns_file *file, double interface, const char *name, double x)
{
    double property = put_text(file, interface, "GridConnectivityProperty", "GridConnectivityProperty_t", "");
    put_reals(file, put_text(file, property, "Periodic", "Periodic_t", ""), name, (double[]){x, 0, 0}, 3);
}

TEST(periodic_interfaces_of_several_blocks_form_one_pair)
{
    for (int is_stated = 0; is_stated < 2; is_stated++) {
        cgns_file file = {0};
        cgns_begin(&file, 3);
        for (int i = 0; i < 4; i += 2) {
            const char *name = i ? "b" : "a";
            double zone = put_block(&file, name, (test_grid){{4, 3, 3}, {0, i, 0}, NULL});
            double forth =
                put_interface(&file, zone, "forth", name, NULL, LIST(1, 1, 1, 1, 3, 3, 4, 1, 1, 4, 3, 3));
            double back =
                put_interface(&file, zone, "back", name, NULL, LIST(4, 1, 1, 4, 3, 3, 1, 1, 1, 1, 3, 3));
            if (is_stated) {
                put_motion(&file, forth, "Translation", 3);
                put_motion(&file, back, "Translation", -3);
            }
        }
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(mesh.period_count, 1);
        expect_mesh(&mesh, 24, 36, 24, is_stated ? 3 : 5);
    }
}

TEST(a_sector_is_periodic_by_rotation)
{
    cgns_file file = {0};
    cgns_begin(&file, 3);
    double zone = put_zone(&file, "sector", "Structured", LIST(3, 3, 3, 2, 2, 2, 0, 0, 0));
    put_points(&file, zone, (test_grid){{3, 3, 3}, {1, 0, 0}, polar}, "R Theta X");
    put_motion(&file,
               put_interface(&file, zone, "sides", "sector", NULL, LIST(1, 1, 1, 3, 1, 3, 1, 3, 1, 3, 3, 3)),
               "RotationAngle", M_PI / 2);
    ff_mesh mesh = cgns_mesh(&file);
    assert_near(fabs(mesh.rotation.angle), M_PI / 2, 1e-9);
    expect_mesh(&mesh, 8, 16, 2 * (9 - 1) * sin(M_PI / 4), 1);
}

TEST(rind_planes_are_left_out_and_other_units_are_converted)
{
    cgns_file file = {0};
    cgns_begin(&file, 3);
    char units[161];
    snprintf(units, sizeof units, "%-32s%-32s%-32s%-32s%-32s", "Gram", "Inch", "Second", "Kelvin", "Radian");
    put_text(&file, file.base, "DimensionalUnits", "DimensionalUnits_t", units);
    double zone = put_zone(&file, "a", "Structured", LIST(2, 3, 2, 1, 2, 1, 0, 0, 0));
    put_integers(&file, put_points(&file, zone, block, "X Y Z"), "Rind", "Rind_t", LIST(2, 0, 0, 0, 0, 1));
    ff_mesh mesh = cgns_mesh(&file);
    assert_near(mesh.cell_center[0], 2.5 * 0.0254, 1e-12);
    assert_non_null(strstr(mesh.warnings[0], "unit is 0.0254 m"));
    expect_mesh(&mesh, 2, 10, 2 * pow(0.0254, 3), 1);
}

TEST(a_2d_zone_may_lie_in_any_coordinate_plane)
{
    static const char *const planes[] = {"X Y", "X Z Y", "Z Y X"};
    for (int i = 0; i < 3; i++) {
        cgns_file file = {0};
        cgns_begin(&file, 2);
        put_points(&file, put_zone(&file, "a", "Structured", LIST(4, 3, 3, 2, 0, 0)),
                   (test_grid){{4, 3, 1}, {0, 0, 7}, NULL}, planes[i]);
        ff_mesh mesh = cgns_mesh(&file);
        expect_mesh(&mesh, 6, 10, 6, i > 0);
    }
}

TEST(a_stated_axis_becomes_x)
{
    for (int about_y = 0; about_y < 2; about_y++) {
        cgns_file file = {0};
        cgns_begin(&file, 2);
        put_block(&file, "a", (test_grid){.size = {4, 3, 1}});
        double symmetry = put_text(&file, file.base, "Axisymmetry", "Axisymmetry_t", "");
        put_reals(&file, symmetry, "AxisymmetryReferencePoint", (double[]){0, 0}, 2);
        put_reals(&file, symmetry, "AxisymmetryAxisVector", (double[]){!about_y, about_y}, 2);
        ff_mesh mesh = cgns_mesh(&file);
        expect_mesh(&mesh, 6, 10, M_PI * (about_y ? 9 * 2 : 4 * 3), about_y);
    }
}

TEST(one_name_of_two_types_makes_two_boundaries)
{
    cgns_file file = {0};
    cgns_begin(&file, 2);
    put_condition(&file, put_block(&file, "a", (test_grid){.size = {2, 2, 1}}), "BC1", "BCInflow", NULL,
                  "PointRange", LIST(1, 1, 1, 2));
    put_condition(&file, put_block(&file, "b", (test_grid){{2, 2, 1}, {1, 0, 0}, NULL}), "BC1", "BCWall",
                  NULL, "PointRange", LIST(2, 1, 2, 2));
    ff_mesh mesh = cgns_mesh(&file);
    assert_true(faces_on(&mesh, "BC1") == 1 && faces_on(&mesh, "BC1_BCWall") == 1);
    expect_mesh(&mesh, 2, 6, 2, 4);
}

TEST(interfaces_that_cannot_be_honoured_are_refused_by_name)
{
    static const char *const cases[][3] = {
        {"b", "Abutting", "/Base/a/ZoneGridConnectivity/joint: this is a non-matching or sliding"},
        {"b", "Overset", "joint: this is an overset"},
        {"b", NULL, "joint: this interface with 'b' does not match"},
        {"c", NULL, "leads to 'c', which is no zone"},
        {"Other/b", NULL, "which is no zone of this base"},
    };
    for (int i = 0; i < FF_LENGTH(cases); i++) {
        cgns_file file = {0};
        cgns_begin(&file, 3);
        put_interface(&file, put_block(&file, "a", block), "joint", cases[i][0], cases[i][1],
                      LIST(4, 1, 1, 4, 3, 3, 1, 1, 1, 1, 3, 3));
        put_block(&file, "b", (test_grid){{3, 3, 3}, {3, 0.4, 0}, NULL});
        cgns_expect_refusal(&file, cases[i][2]);
    }
    cgns_file file = {0};
    cgns_begin(&file, 3);
    put_block(&file, "stator", block);
    double rotor = put_block(&file, "rotor", (test_grid){{3, 3, 3}, {3, 0, 0}, NULL});
    put_text(&file, rotor, "spin", "RigidGridMotion_t", "ConstantRate");
    cgns_expect_refusal(&file, "/Base/rotor/spin: this RigidGridMotion_t moves the mesh");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turned_and_left_handed_blocks_join_with_or_without_a_record),
        cmocka_unit_test(gmsh_s_donor_names_and_blank_conditions_are_understood),
        cmocka_unit_test(each_location_names_the_same_side),
        cmocka_unit_test(an_o_grid_in_cylindrical_coordinates_closes_about_its_axis),
        cmocka_unit_test(a_stated_pole_collapses_in_spite_of_rounding),
        cmocka_unit_test(a_c_grid_joins_in_its_wake_and_keeps_both_sides_of_a_plate),
        cmocka_unit_test(a_condition_on_either_side_keeps_blocks_apart),
        cmocka_unit_test(a_joint_that_is_not_recorded_stays_in_doubt_beside_one_that_is),
        cmocka_unit_test(a_short_plate_between_recorded_joints_is_not_lost),
        cmocka_unit_test(periodic_interfaces_of_several_blocks_form_one_pair),
        cmocka_unit_test(a_sector_is_periodic_by_rotation),
        cmocka_unit_test(rind_planes_are_left_out_and_other_units_are_converted),
        cmocka_unit_test(a_2d_zone_may_lie_in_any_coordinate_plane),
        cmocka_unit_test(a_stated_axis_becomes_x),
        cmocka_unit_test(one_name_of_two_types_makes_two_boundaries),
        cmocka_unit_test(interfaces_that_cannot_be_honoured_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
