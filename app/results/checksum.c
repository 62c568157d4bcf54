#include "app/results/checksum.h"

#include <omp.h>
#include <zlib.h>

enum { LEAST_PIECE_BYTES = 1 << 15, MOST_PIECES = 64 };

int64_t checksum_add(int64_t checksum, const void *bytes, size_t size)
{
    size_t pieces = (size_t)omp_get_max_threads();
    pieces = pieces < MOST_PIECES ? pieces : MOST_PIECES;
    pieces = pieces < size / LEAST_PIECE_BYTES ? pieces : size / LEAST_PIECE_BYTES;
    if (pieces < 2)
        return (int64_t)crc32_z((uLong)checksum, bytes, size);
    uLong sums[MOST_PIECES], sum = (uLong)checksum;
    size_t starts[MOST_PIECES + 1];
    for (size_t i = 0; i <= pieces; i++)
        starts[i] = size * i / pieces;
#pragma omp parallel for
    for (size_t i = 0; i < pieces; i++)
        sums[i] = crc32_z(0, (const Bytef *)bytes + starts[i], starts[i + 1] - starts[i]);
    for (size_t i = 0; i < pieces; i++)
        sum = crc32_combine(sum, sums[i], (z_off_t)(starts[i + 1] - starts[i]));
    return (int64_t)sum;
}
