#include "app/data/raster.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ff_text text = fuzz_text(data, size);
    ff_raster raster = {0};
    ff_error error = {""};
    if (fuzz_accepted(raster_parse("input", &text, &raster, &error), &error))
        for (int i = -3; i < 12; i++) {
            double x = raster.corner[0] + 0.4 * i * raster.step[0],
                   y = raster.corner[1] + 0.3 * i * raster.step[1];
            REQUIRE(!isinf(raster_sample(&raster, x, y)));
        }
    raster_destroy(&raster);
    text_destroy(&text);
    return 0;
}
