/* The layout of arrays and records where there is one lane. */
#pragma once

/* A tile's arrays are stored in groups as wide as a warp, and so are records in the device's memory. */
enum { GROUP = 32, FAR_GROUP = GROUP };

/* An odd number of scalars from record to record keeps a warp's accesses in different banks. But four floats
 * move in one instruction, which is worth padding a long record to an odd number of fours. */
#define IS_QUADS(count) (sizeof(scalar) == 4 && (count) % 4 == 0)
#define IS_PADDED(count) (sizeof(scalar) == 4 && ((count) == 9 || (count) == 16))
#define RECORD_PITCH(count)                                                                                  \
    (IS_PADDED(count) ? (((count) + 3) / 4 | 1) * 4 : IS_QUADS(count) ? (count) : (count) | 1)
#define FAR_PITCH(count) (count)

/* So many of a record's scalars lie together in the device's memory. */
#define FAR_RUN(count) (IS_QUADS(count) ? 4 : 1)

FF_INLINE void records_load(const scalar *table, int pitch, const int32_t *index, int count, real *out)
{
    const scalar *record = table + *index * pitch;
    if (IS_QUADS(pitch))
        record = (const scalar *)__builtin_assume_aligned(record, 16);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        out[k] = record[k];
}

FF_INLINE void records_store(scalar *table, int pitch, int first, int count, const real *in)
{
    scalar *record = table + first * pitch;
    if (IS_QUADS(pitch))
        record = (scalar *)__builtin_assume_aligned(record, 16);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        record[k] = (scalar)in[k];
}

FF_INLINE scalar *far_record(const scalar *table, uint32_t index, int count)
{
    const scalar *record =
        table + (int64_t)(index / FAR_GROUP) * (count * FAR_GROUP) + index % FAR_GROUP * FAR_RUN(count);
    return (scalar *)(IS_QUADS(count) ? __builtin_assume_aligned(record, 16) : record);
}

FF_INLINE int far_place(int k, int count)
{
    return k / FAR_RUN(count) * FAR_RUN(count) * FAR_GROUP + k % FAR_RUN(count);
}

FF_INLINE void far_records_load(const scalar *table, const int32_t *index, int count, real *out)
{
    const scalar *record = far_record(table, *index, count);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        out[k] = record[far_place(k, count)];
}

FF_INLINE void far_records_store(scalar *table, int first, int count, const real *in)
{
    scalar *record = far_record(table, first, count);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        record[far_place(k, count)] = (scalar)in[k];
}
