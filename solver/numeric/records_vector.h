/* The layout of arrays and records on vector lanes. */
#pragma once

/* A tile's arrays are stored in groups as wide as a vector. Records outside a tile are like those inside. */
enum { GROUP = LANES, FAR_GROUP = 1 };
#define FAR_PITCH(count) RECORD_PITCH(count)
#define FAR_RUN(count) 1
#define far_records_load(table, index, count, out) records_load(table, FAR_PITCH(count), index, count, out)
#define far_records_store(table, first, count, in) records_store(table, FAR_PITCH(count), first, count, in)
