/* What the types and names of a Fluent file's zones make of its mesh. */
#include "tests/mesh/fluent_files.h"

static void is_named_freely(const ff_mesh *mesh)
{
    assert_int_equal(kind_of(mesh, "Far field 2"), FF_KIND_FARFIELD);
    assert_int_equal(kind_of(mesh, "d\u00fcse:(1)"), FF_KIND_OUTLET);
    assert_int_equal(kind_of(mesh, "free surface"), FF_KIND_UNSTATED);
}

TEST(a_zone_section_overrules_the_header_and_names_freely)
{
    fluent_check(EDITED(fluent_strip, "wall top", "pressure-far-field Far field 2 1", "velocity-inlet inlet",
                        "mass-flow-outlet d\xfcse:(1) 1", "symmetry bottom", "degassing \"free surface\""),
                 is_named_freely);
}

static void is_named_by_number(const ff_mesh *mesh)
{
    assert_int_equal(kind_of(mesh, "velocity-inlet-10"), FF_KIND_INLET);
    assert_int_equal(kind_of(mesh, "pressure-outlet-16"), FF_KIND_OUTLET);
    assert_true(kind_of(mesh, "wall-4") == FF_KIND_WALL && kind_of(mesh, "symmetry-5") == FF_KIND_SYMMETRY);
    assert_true(mesh->boundary_count == 4 && cells_in(mesh, "fluid-7") == 2);
}

TEST(without_names_the_headers_give_the_types)
{
    fluent_check(EDITED(fluent_strip, strstr(fluent_strip, "(45"), ""), is_named_by_number);
}

static void merges_only_the_walls(const ff_mesh *mesh)
{
    assert_true(faces_on(mesh, "top") == 6 && faces_on(mesh, "inlet") == 1 &&
                faces_on(mesh, "inlet-16") == 1);
}

TEST(zones_of_one_name_are_one_if_their_kind_is)
{
    fluent_check(EDITED(fluent_strip, "symmetry bottom", "wall top", "outlet outlet", "outlet inlet"),
                 merges_only_the_walls);
}

static void has_a_closed_gate(const ff_mesh *mesh)
{
    assert_true(faces_on(mesh, "gate") + faces_on(mesh, "gate-shadow") == 2 && mesh->face_count == 11);
    assert_true(mesh_count_baffle_sides(mesh) == 2 && mesh->warning_count == 0 && mesh->period_count == 0);
    assert_int_equal(kind_of(mesh, "gate"), FF_KIND_WALL);
}

static void has_a_gate_and_its_shadow(const ff_mesh *mesh)
{
    has_a_closed_gate(mesh);
    assert_true(faces_on(mesh, "gate-shadow") == 1 && kind_of(mesh, "gate-shadow") == FF_KIND_WALL);
}

TEST(a_wall_between_cells_has_two_sides)
{
    fluent_check(EDITED(fluent_strip, "interior gate", "wall gate"), has_a_closed_gate);
    const char *shadowed = "2 6 1 0\n))\n(13 (8 b b 3 2)(\n6 2 2 0\n))\n(18 (1 1 2 8)(\n1 b\n))\n"
                           "(39 (8 wall gate-shadow 1)())\n";
    fluent_check(EDITED(fluent_strip, "interior gate", "wall gate", "(13 (0 1 a", "(13 (0 1 b",
                        "2 6 1 2\n))\n", shadowed),
                 has_a_gate_and_its_shadow);
}

static void is_a_loop(const ff_mesh *mesh)
{
    assert_true(mesh->period_count == 1 && mesh->boundary_face_count == 6 && mesh->warning_count == 0);
    assert_near(fabs(mesh->periods[0].shift[0]), 7, 1e-14);
}

static void has_a_lone_periodic_side(const ff_mesh *mesh)
{
    assert_true(mesh->period_count == 0 && warns_of(mesh, "'inlet' is periodic, but"));
}

TEST(periodic_zones_are_joined_to_their_shadows)
{
    char *file =
        EDITED(fluent_strip, "velocity-inlet", "periodic", "(13 (10 4 4 5", "(13 (10 4 4 8", "(12 (6",
               "(18 (1 1 a 10)(\n3 4\n))\n(12 (6", "pressure-outlet outlet", "shadow outlet");
    fluent_check(EDITED(file, "(45 (16 shadow outlet)())\n", ""), is_a_loop);
    fluent_check(EDITED(file, "shadow outlet", "shadow inlet"), is_a_loop);
    fluent_check(EDITED(file, "5 1 1 0", "5 1 1 3"), is_a_loop);
    fluent_check(EDITED(file, "(18 (1 1 a 10)(\n3 4\n))\n", ""), is_a_loop);
    fluent_check(EDITED(file, "shadow outlet", "outflow outlet"), has_a_lone_periodic_side);
    fluent_check(file, is_a_loop);
}

static void is_a_cylinder(const ff_mesh *mesh)
{
    assert_true(mesh->axisymmetric && kind_of(mesh, "bottom") == FF_KIND_SYMMETRY);
    assert_near(total_volume(mesh), 7 * M_PI, 1e-13);
}

static void stays_plane(const ff_mesh *mesh)
{
    assert_true(!mesh->axisymmetric && warns_of(mesh, "the axis 'top' does not lie along y = 0"));
}

TEST(an_axis_or_a_case_setting_makes_a_mesh_axisymmetric)
{
    fluent_check(EDITED(fluent_strip, "symmetry", "axis"), is_a_cylinder);
    fluent_check(EDITED(fluent_strip, "(2 2)", "(37 ((case-config ((rp-3d? . #f) (rp-axi? . #t)))))"),
                 is_a_cylinder);
    fluent_check(EDITED(fluent_strip, "wall top", "axis top"), stays_plane);
}

static void lacks_the_near_cell(const ff_mesh *mesh)
{
    assert_true(mesh->cell_count == 2 && mesh->zone_count == 1 && cells_in(mesh, "far") == 2);
    assert_near(total_volume(mesh), 6, 1e-14);
    assert_true(faces_on(mesh, "gate") == 1 && kind_of(mesh, "gate") == FF_KIND_WALL);
    assert_true(faces_on(mesh, "inlet") == 0 && faces_on(mesh, "top") == 2);
    assert_true(warns_of(mesh, "zone 'near' are left out"));
}

static void has_every_cell(const ff_mesh *mesh)
{
    assert_true(mesh->cell_count == 3 && mesh->warning_count == 0);
}

TEST(a_solid_beside_fluid_is_refused_with_a_way_out_that_works)
{
    fluent_check_refused(EDITED(fluent_strip, "fluid near", "solid near"), "zone 'near' is solid");
    fluent_check_refused(EDITED(fluent_strip, "fluid near", "solid near", "interior gate", "wall gate"),
                         "from 'solid' to 'dead'");
    fluent_check(EDITED(fluent_strip, "(12 (6 1 1 1", "(12 (6 1 1 11", "fluid near", "dead near"),
                 lacks_the_near_cell);
    fluent_check(EDITED(fluent_strip, "(45 (6 fluid near)()", "(39 (6 solid near 1)((deactivated? . #t))"),
                 lacks_the_near_cell);
    fluent_check_refused(EDITED(fluent_strip, "(12 (6 1 1 1", "(12 (6 1 1 11", "(45 (6 fluid near)())", ""),
                         "the header's fourth number here, to 0");
}

TEST(dead_zones_beside_fluid_are_left_out_behind_a_wall)
{
    fluent_check(EDITED(fluent_strip, "fluid near", "dead near", "interior gate", "wall gate"),
                 lacks_the_near_cell);
    fluent_check(EDITED(fluent_strip, "(12 (6 1 1 1", "(12 (6 1 1 0"), lacks_the_near_cell);
    fluent_check(EDITED(fluent_strip, "(45 (6 fluid near)()", "(39 (6 fluid near 1)((deactivated? . #t))"),
                 lacks_the_near_cell);
    fluent_check(EDITED(fluent_strip, "fluid near", "solid near", "fluid far", "solid far"), has_every_cell);
    fluent_check_refused(EDITED(fluent_strip, "fluid near", "dead near", "fluid far", "dead far"),
                         "every zone of cells is dead");
}

static void has_its_unit_and_its_coordinates(const ff_mesh *mesh)
{
    assert_string_equal(mesh->named_unit, "Millimeters");
    assert_near(total_volume(mesh), 7, 1e-14);
}

TEST(a_named_unit_is_noted_and_not_applied)
{
    fluent_check(EDITED(fluent_strip, "A strip", "Units: Millimeters", "(45 (7 fluid far)()",
                        "(39 (7 fluid far 1)(\n(material . air)\n(porous? . #f)\n)"),
                 has_its_unit_and_its_coordinates);
    fluent_check(EDITED(fluent_strip, "(2 2)", "(60 ((length-unit \"Millimeters\")))(2 2)"),
                 has_its_unit_and_its_coordinates);
}

static void doubts_its_outlets(const ff_mesh *mesh)
{
    assert_true(kind_of(mesh, "inlet") == FF_KIND_UNSTATED);
}

TEST(openfoam_calling_an_inlet_an_outlet_is_not_believed)
{
    fluent_check(
        EDITED(fluent_strip, "A strip", "FOAM to Fluent Mesh File", "velocity-inlet", "pressure-outlet"),
        doubts_its_outlets);
}

TEST(jumps_and_interfaces_are_refused_by_name)
{
    static const char *const cases[][3] = {
        {"interior gate", "fan gate", "zone 'gate' has the type 'fan'"},
        {"(45 (7 fluid far)()", "(39 (7 fluid far 1)(\n(porous? . #t)\n)", "zone 'far' is porous"},
        {"interior gate", "porous-jump gate", "zone 'gate' has the type 'porous-jump'"},
        {"interior gate", "radiator gate", "zone 'gate' has the type 'radiator'"},
        {"wall top", "interface top", "zone 'top' has the type 'interface'"},
        {"wall top", "overset top", "zone 'top' has the type 'overset'"},
        {"(13 (4 5 7 3", "(13 (8 5 7 18", "zone 'interface-8' has the type 'interface'"},
        {"(13 (4 5 7 3", "(13 (4 5 7 3eb", "non-matching interface"},
        {"(12 (6", "(61 (1 1)(\n3 4\n))\n(12 (6", "non-matching interface"},
        {"(12 (6", "(62 (2 4 1)(\n1 4\n))\n(12 (6", "non-matching interface"},
    };
    for (int i = 0; i < FF_LENGTH(cases); i++)
        fluent_check_refused(EDITED(fluent_strip, cases[i][0], cases[i][1]), cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zone_section_overrules_the_header_and_names_freely),
        cmocka_unit_test(without_names_the_headers_give_the_types),
        cmocka_unit_test(zones_of_one_name_are_one_if_their_kind_is),
        cmocka_unit_test(a_wall_between_cells_has_two_sides),
        cmocka_unit_test(periodic_zones_are_joined_to_their_shadows),
        cmocka_unit_test(an_axis_or_a_case_setting_makes_a_mesh_axisymmetric),
        cmocka_unit_test(a_solid_beside_fluid_is_refused_with_a_way_out_that_works),
        cmocka_unit_test(dead_zones_beside_fluid_are_left_out_behind_a_wall),
        cmocka_unit_test(a_named_unit_is_noted_and_not_applied),
        cmocka_unit_test(openfoam_calling_an_inlet_an_outlet_is_not_believed),
        cmocka_unit_test(jumps_and_interfaces_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
