/* Pairwise aggregation (Notay 2010, Electron. Trans. Numer. Anal. 37), by handshakes: each free row picks its
 * strongest free neighbour, and two that pick each other are a pair. So thin cells are joined across their
 * thickness until they are round. */
#include "solver/linear/pairing.h"

enum { HANDSHAKES = 5, NOBODY = -1 };

/* A coupling is strong if it has this share of the strongest of its rows. */
static const float strong_share = 0.4f;

/* What a row's neighbours see of it. */
typedef struct {
    float strongest;
    int32_t pick; /* a number */
    bool paired;
} suitor;

/* A neighbour that is paired or free, or NOBODY. Chance decides between couplings that are nearly alike, or a
 * graded row of cells would be paired one handshake after another. */
static int32_t best_neighbour(const ff_graph *graph, const suitor *rows, int32_t row, bool paired)
{
    int32_t best = NOBODY;
    float most = 0;
    for (int32_t entry = graph->start[row]; entry < graph->start[row + 1]; entry++) {
        int32_t other = graph->column[entry];
        float ours = rows[row].strongest, theirs = paired ? 0 : rows[other].strongest;
        float strength = graph->weight[entry] / (theirs > ours ? theirs : ours);
        if (rows[other].paired != paired || strength < strong_share)
            continue;
        uint32_t chance = scrambled((uint32_t)graph->number[row]) ^ scrambled((uint32_t)graph->number[other]);
        strength *= 1 + (float)(scrambled(chance) >> 8) * 0x1p-26f;
        if (strength > most) {
            most = strength;
            best = other;
        }
    }
    return best;
}

static ff_status shake_hands(const ff_graph *graph, suitor *rows, int32_t *picked, ff_error *error)
{
#pragma omp parallel for schedule(static) if (graph->rows > 20000)
    for (int32_t row = 0; row < graph->rows; row++)
        if (!rows[row].paired) {
            picked[row] = best_neighbour(graph, rows, row, false);
            rows[row].pick = picked[row] == NOBODY ? NOBODY : graph->number[picked[row]];
        }
    FF_TRY(GRAPH_SHARE(graph, rows, error));
#pragma omp parallel for schedule(static) if (graph->rows > 20000)
    for (int32_t row = 0; row < graph->rows; row++)
        rows[row].paired = picked[row] != NOBODY && rows[picked[row]].pick == graph->number[row];
    return GRAPH_SHARE(graph, rows, error);
}

/* The row whose aggregate each one is in: of a pair the lower, and of a row that is left over a paired
 * neighbour. */
static ff_status find_leaders(const ff_graph *graph, int32_t *leader, ff_error *error)
{
    FF_SCOPED suitor *rows = NULL;
    FF_TRY(FF_NEW(rows, graph->rows + graph->ghosts, error));
#pragma omp parallel for schedule(static) if (graph->rows > 20000)
    for (int32_t row = 0; row < graph->rows; row++)
        for (int32_t entry = graph->start[row]; entry < graph->start[row + 1]; entry++)
            if (graph->weight[entry] > rows[row].strongest)
                rows[row].strongest = graph->weight[entry];
    FF_TRY(GRAPH_SHARE(graph, rows, error));
    for (int round = 0; round < HANDSHAKES; round++)
        FF_TRY(shake_hands(graph, rows, leader, error));
#pragma omp parallel for schedule(static) if (graph->rows > 20000)
    for (int32_t row = 0; row < graph->rows; row++) {
        int32_t other = rows[row].paired ? leader[row] : best_neighbour(graph, rows, row, true);
        bool leads = other == NOBODY || (rows[row].paired && graph->number[row] < graph->number[other]);
        leader[row] = leads ? row : other;
    }
    return FF_OK;
}

ff_status pair_rows(const ff_graph *graph, ff_address *parent, int32_t *count, ff_error *error)
{
    FF_SCOPED int32_t *leader = NULL;
    FF_SCOPED ff_address *known = NULL;
    FF_TRY(FF_NEW(leader, graph->rows, error));
    FF_TRY(FF_NEW(known, graph->rows + graph->ghosts, error));
    FF_TRY(find_leaders(graph, leader, error));
    *count = 0;
    for (int32_t row = 0, self = ranks_self(graph->halo.ranks); row < graph->rows; row++)
        parent[row] = (ff_address){self, leader[row] == row ? (*count)++ : NOBODY};
    for (int hop = 0; hop < 2; hop++) {
        memcpy(known, parent, (size_t)graph->rows * sizeof *parent);
        FF_TRY(GRAPH_SHARE(graph, known, error));
        for (int32_t row = 0; row < graph->rows; row++)
            parent[row] = known[leader[row]];
    }
    return FF_OK;
}
