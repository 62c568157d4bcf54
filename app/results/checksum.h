/* zlib's CRC-32, of many bytes on all threads. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A checksum starts as 0. */
int64_t checksum_add(int64_t checksum, const void *bytes, size_t size);
