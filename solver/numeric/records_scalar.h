/* The layout of arrays and records where there is one lane. */
#pragma once

/* A tile's arrays are stored in groups as wide as a warp, and so are records in the device's memory. */
enum { GROUP = 32, FAR_GROUP = GROUP };

/* An odd number of scalars from record to record keeps a warp's accesses in different banks. But four floats
 * move in one instruction. */
#define IS_QUADS(count) (sizeof(scalar) == 4 && (count) % 4 == 0)
#define RECORD_PITCH(count) (IS_QUADS(count) ? (count) : (count) | 1)
#define FAR_PITCH(count) (count)

FF_INLINE void records_load(const scalar *table, int pitch, const int32_t *index, int count, real *out)
{
    const scalar *record = table + *index * pitch;
    if (IS_QUADS(count))
        record = (const scalar *)__builtin_assume_aligned(record, 16);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        out[k] = record[k];
}

FF_INLINE void records_store(scalar *table, int pitch, int first, int count, const real *in)
{
    scalar *record = table + first * pitch;
    if (IS_QUADS(count))
        record = (scalar *)__builtin_assume_aligned(record, 16);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        record[k] = (scalar)in[k];
}

FF_INLINE int64_t far_record(uint32_t index, int count)
{
    return (int64_t)(index / FAR_GROUP) * (count * FAR_GROUP) + index % FAR_GROUP;
}

FF_INLINE void far_records_load(const scalar *table, const int32_t *index, int count, real *out)
{
    const scalar *record = table + far_record(*index, count);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        out[k] = record[k * FAR_GROUP];
}

FF_INLINE void far_records_store(scalar *table, int first, int count, const real *in)
{
    scalar *record = table + far_record(first, count);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        record[k * FAR_GROUP] = (scalar)in[k];
}
