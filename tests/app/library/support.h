#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <faceflux.h>

/* Sod's tube of 100 by 2 cells, until t = 0.2; a duct at Mach 0.4; a basin that is dry behind its gate. */
extern const char tube[], duct[], basin[];

extern faceflux_error error;

#define assert_status(call, expected)                                                                        \
    do {                                                                                                     \
        int status_ = (call);                                                                                \
        if (status_ != (int)(expected))                                                                      \
            fail_msg("status %d: %s", status_, error.message);                                               \
    } while (0)
#define assert_ok(call) assert_status(call, FACEFLUX_OK)
#define assert_refused(call, words)                                                                          \
    do {                                                                                                     \
        assert_status(call, FACEFLUX_BAD_INPUT);                                                             \
        if (!strstr(error.message, words))                                                                   \
            fail_msg("said: %s", error.message);                                                             \
    } while (0)

/* The settings end with NULL. */
#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
faceflux_options options_for(const char *deck, const char *output, const char *const *settings);
faceflux_simulation *make(const char *deck, const char *output, const char *const *settings);
faceflux_status set(faceflux_simulation *simulation, const char *setting);
faceflux_array field_of(faceflux_simulation *simulation, const char *name);

void assert_same_field(faceflux_simulation *a, faceflux_simulation *b, const char *name);
void assert_same_history(const faceflux_simulation *a, const faceflux_simulation *b);
void assert_same_results(const char *a, const char *b);

/* Each test works in an empty folder of its own. */
int enter_folder(void **state);
int leave_folder(void **state);
#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
