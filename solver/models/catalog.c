#include "solver/models/catalog.h"

#include "solver/models/gas/declaration.h"
#include "solver/models/spalart_allmaras/declaration.h"
#include "solver/models/sst/declaration.h"
#include "solver/models/subgrid/declaration.h"
#include "solver/models/transport/declaration.h"
#include "solver/models/water/declaration.h"

const ff_model ff_models[] = {
    EULER_MODEL, NAVIER_STOKES_MODEL, SHALLOW_WATER_MODEL, TRANSPORT_MODEL, {.name = NULL}};

const ff_model ff_turbulence_models[] = {SPALART_ALLMARAS_MODEL, SST_MODEL, {.name = NULL}};

const ff_model ff_subgrid_water = SUBGRID_WATER_MODEL;

static const ff_model *find_among(const ff_model *model, const char *name)
{
    while (model->name && strcmp(model->name, name) != 0)
        model++;
    return model->name ? model : NULL;
}

const ff_model *catalog_find(const char *name)
{
    const ff_model *model =
        strcmp(name, ff_subgrid_water.variant) == 0 ? &ff_subgrid_water : find_among(ff_models, name);
    return model ? model : find_among(ff_turbulence_models, name);
}
