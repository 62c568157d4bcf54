#include "app/data/table.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const ff_column columns[] = {{NULL, 0}, {"Q", 0}, {NULL, 3}};
    ff_text text = fuzz_text(data, size);
    ff_series table = {0};
    ff_error error = {""};
    if (fuzz_accepted(table_parse("input", &text, columns[size % FF_LENGTH(columns)], &table, &error),
                      &error)) {
        REQUIRE(table.count > 0);
        for (int32_t row = 0; row < table.count; row++)
            REQUIRE(isfinite(table.values[row]) && (row == 0 || table.times[row] > table.times[row - 1]));
    }
    table_destroy(&table);
    text_destroy(&text);
    return 0;
}
