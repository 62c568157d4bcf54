#include "app/deck/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct ff_arena_block {
    struct ff_arena_block *older;
    void (*release)(void *);
    max_align_t memory[];
};

void *arena_allocate(ff_arena *arena, size_t count, size_t size, void (*release)(void *), ff_error *error)
{
    size_t header = sizeof(struct ff_arena_block);
    size_t bytes = count > (SIZE_MAX - header) / size ? SIZE_MAX : header + count * size;
    struct ff_arena_block *block = ff_allocate(bytes, 1, error);
    if (!block)
        return NULL;
    block->older = arena->newest;
    block->release = release;
    arena->newest = block;
    return block->memory;
}

ff_status arena_print(ff_arena *arena, const char **text, ff_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *printed;
    FF_TRY(ARENA_NEW(arena, printed, size, error));
    va_start(arguments, format);
    vsnprintf(printed, size, format, arguments);
    va_end(arguments);
    *text = printed;
    return FF_OK;
}

void arena_destroy(ff_arena *arena)
{
    while (arena->newest) {
        struct ff_arena_block *block = arena->newest;
        arena->newest = block->older;
        if (block->release)
            block->release(block->memory);
        free(block);
    }
}
