/* Three ranks of a program that has its own MPI: two drive one simulation, and the third another. */
#include <mpi.h>

#include "tests/app/library/support.h"

static void drive(faceflux_simulation *simulation)
{
    faceflux_array places = field_of(simulation, "cell_center");
    double pressure[192];
    for (int64_t i = 0; i < places.rows; i++)
        pressure[i] = 9e4 + 1e3 * places.values[3 * i + 1];
    assert_ok(faceflux_set_fields(simulation, 1, (const char *[]){"pressure"},
                                  &(faceflux_array){pressure, places.rows, 1}, &error));
    assert_ok(faceflux_step(simulation, 5, &error));
    assert_ok(set(simulation, "boundaries.xmax.pressure=8e4"));
    assert_refused(set(simulation, "boundaries.xmax.pressure=-1"), "-1");
    faceflux_array centers = field_of(simulation, "cell_center");
    double temperature[192];
    for (int64_t i = 0; i < centers.rows; i++)
        temperature[i] = 300 + 9 * centers.values[3 * i];
    const char *name = "temperature";
    assert_ok(
        faceflux_set_fields(simulation, 1, &name, &(faceflux_array){temperature, centers.rows, 1}, &error));
    const int32_t *numbers = faceflux_describe(simulation)->cell_numbers;
    temperature[0] = !numbers || numbers[0] == 0 ? -1 : 300; /* one rank's fault is every rank's */
    assert_refused(
        faceflux_set_fields(simulation, 1, &name, &(faceflux_array){temperature, centers.rows, 1}, &error),
        "-1 in cell 0");
    assert_ok(faceflux_step(simulation, 5, &error));
    assert_ok(set(simulation, "numerics.flux=roe"));
    assert_ok(faceflux_step(simulation, 5, &error));
}

static void a_part_of_the_world_gives_the_bits_of_one_process(void **state)
{
    (void)state;
    int rank;
    MPI_Comm part;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &part);
    faceflux_simulation *alone = make(duct, NULL, NULL), *shared;
    faceflux_options options = options_for(duct, NULL, NULL);
    options.communicator = (const void *)&part;
    assert_ok(faceflux_create(NULL, &options, &shared, &error));
    MPI_Comm_free(&part);
    drive(alone);
    drive(shared);
    if (rank > 0) {
        assert_refused(faceflux_step(shared, rank, &error), "the ranks differ in faceflux_step");
        assert_refused(faceflux_set_number(shared, "boundaries.xmax.pressure", 8e4 + rank, &error),
                       "the ranks differ");
    }
    assert_same_history(alone, shared);
    const char *const names[] = {"pressure", "vorticity", "stable_step", "cell_center"};
    for (int k = 0; k < 4; k++) {
        faceflux_array whole = field_of(alone, names[k]), own = field_of(shared, names[k]);
        const int32_t *numbers = faceflux_describe(shared)->cell_numbers;
        assert_true(rank == 0 ? own.rows == whole.rows : own.rows < whole.rows);
        for (int64_t i = 0; i < own.rows; i++)
            assert_memory_equal(own.values + i * own.width,
                                whole.values + (numbers ? numbers[i] : i) * own.width,
                                (size_t)own.width * sizeof(double));
    }
    assert_ok(faceflux_close(alone, &error) | faceflux_close(shared, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_part_of_the_world_gives_the_bits_of_one_process)};
    MPI_Init(NULL, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures;
}
