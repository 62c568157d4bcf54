/* Between the files that read `structures`. Each section has been checked. */
#pragma once

#include "app/case/value.h"

ff_status read_weir(const ff_section *section, ff_case *loaded, ff_monitor *monitor, ff_error *error);

/* Where a link's end lies, and which cells it draws on. */
typedef struct {
    double at[3], ground;
    int32_t cell;   /* in the whole mesh; FF_NO_CELL for a withdrawal's second */
    double radius;  /* of its other cells, */
    double highest; /* and the most that their ground may be */
} ff_link_end;

ff_status read_link(const ff_section *section, ff_case *loaded, ff_structure *made, ff_link_end ends[2],
                    ff_error *error);

/* Collective. Lists the cells of all the problem's links. */
ff_status place_links(ff_case *loaded, ff_structure *links, const ff_link_end *ends, ff_error *error);
