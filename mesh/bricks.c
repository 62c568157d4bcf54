#include "mesh/bricks.h"

#include <math.h>

/* In cells of the refined mesh. This width keeps the halo to 3%, and a grid's tiles fit into its multiples.
 */
enum { WIDTH = 256, WIDTH_STEP = 64 };

/* Before refining. Narrower bricks would be much enlarged by the margin that a submesh has until then. */
enum { LEAST_WIDTH = 64 };

/* More would share out little better. */
enum { BRICKS_A_RANK = 64 };

static double wanted_width(ff_cut cut, int rank_count, double cells)
{
    double side = ldexp(sqrt(cells / rank_count / BRICKS_A_RANK), cut.refinements);
    return ldexp(fmax(WIDTH, WIDTH_STEP * round(side / WIDTH_STEP)), -cut.refinements);
}

bool bricks_want_refining(ff_cut cut, int rank_count, double cells)
{
    return cut.is_patchy && wanted_width(cut, rank_count, cells) < LEAST_WIDTH;
}

/* A number near that one which no simple fraction comes close to: its continued fraction ends in twos. */
static double far_from_fractions(double ratio)
{
    return ratio < 1 ? 1 / far_from_fractions(1 / ratio) : floor(ratio) + M_SQRT2 - 1;
}

/* Were the rounds of dealing in a column a simple fraction, a rank's bricks would line up across the columns,
 * and a straight river could be its alone. */
brick_wall bricks_plan(ff_cut cut, int rank_count, int64_t cells, double length)
{
    brick_wall wall = {.rank_count = rank_count, .cells = cells};
    if (!cut.is_patchy)
        return wall;
    wall.width = (int32_t)fmax(wanted_width(cut, rank_count, (double)cells), LEAST_WIDTH);
    double columns = length / wall.width, squares = (double)cells / rank_count / wall.width / wall.width;
    int rounds = (int)round(columns * far_from_fractions(squares / columns));
    wall.count = squares >= 2 && rounds >= 2 ? rounds * rank_count : 0;
    return wall;
}
