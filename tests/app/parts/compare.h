/* Holding a rank's part of a case against the case as one process loads it. */
#ifndef FF_TESTS_APP_PARTS_COMPARE_H
#define FF_TESTS_APP_PARTS_COMPARE_H

#include "app/case/case.h"
#include "tests/mesh/support.h"

/* Together. */
void assert_is_part_of(const ff_case *part, const ff_case *whole);

#endif
