/* A sweep's cases: the same bytes as a list of values, and as a table. */
#include "app/sweep/case_table.h"
#include "tests/fuzz/fuzz.h"

static void require_texts(const ff_values *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        REQUIRE(*texts->items[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ff_text text = fuzz_text(data, size);
    fuzz_file file = fuzz_write(data, size);
    ff_arena arena = {0};
    ff_values values = {0};
    ff_case_table table = {0};
    ff_error error = {""};
    const char *key;
    if (fuzz_accepted(values_parse(&arena, "input", text.bytes, &key, &values, &error), &error)) {
        REQUIRE(*key && values.count > 0 && values.count <= FF_MAX_CASES);
        require_texts(&values);
    }
    if (fuzz_accepted(case_table_read(&arena, file.path, &table, &error), &error)) {
        REQUIRE(table.values.count > 0 && table.values.count == table.keys.count * table.origins.count);
        REQUIRE(table.names.count == 0 || table.names.count == table.origins.count);
        require_texts(&table.values);
    }
    case_table_destroy(&table);
    free((void *)values.items);
    arena_destroy(&arena);
    close(file.descriptor);
    text_destroy(&text);
    return 0;
}
