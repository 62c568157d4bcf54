#include "app/data/polygons.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ff_text text = fuzz_text(data, size);
    ff_polygons *polygons = NULL;
    ff_error error = {""};
    if (fuzz_accepted(polygons_parse("input", &text, &polygons, &error), &error)) {
        double low[2], high[2];
        polygons_bounds(polygons, low, high);
        for (int i = 0; i <= 8; i++) {
            double x = low[0] + (high[0] - low[0]) * i / 8;
            polygons_contain(polygons, x, low[1] + (high[1] - low[1]) * i / 8);
            REQUIRE(!polygons_contain(polygons, x, high[1]));
        }
    }
    polygons_destroy(polygons);
    text_destroy(&text);
    return 0;
}
