/* The module's entry. Each call has GDAL set up for faceflux, and confined to local files: a VRT may name a
 * source anywhere, or Python to run, and a GeoJSON file its system by a URL. GDAL's settings are the whole
 * process's, and the calling program may use it too, so they are put back after each call. */
#include <cctype>
#include <cpl_http.h>
#include <cpl_vsi_virtual.h>
#include <cstring>
#include <gdal_priv.h>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/gis/module.h"

namespace
{
const char *const formats[] = {"GTiff",      "VRT",     "AAIGrid",        "GRASSASCIIGrid",
                               "HFA",        "netCDF",  "EHdr",           "AIG",
                               "ENVI",       "GSAG",    "GSBG",           "GS7BG",
                               "SAGA",       "SRTMHGT", "USGSDEM",        "XYZ",
                               "PNG",        "BMP",     "JPEG",           "MEM",
                               "Memory",     "GPKG",    "ESRI Shapefile", "GeoJSON",
                               "FlatGeobuf", "CSV",     nullptr};
const char *const local_systems[] = {"/vsimem/", "/vsigzip/",    "/vsizip/",
                                     "/vsitar/", "/vsisubfile/", nullptr};

void refuse(const char *name)
{
    CPLError(CE_Failure, CPLE_NotSupported, "only local files are read, and '%.200s' is none", name);
}

/* netCDF has a client for the network of its own. A colon in NETCDF:"FILE":NAME is followed by a name. */
GDALDataset *(*open_any_netcdf)(GDALOpenInfo *);

GDALDataset *open_local_netcdf(GDALOpenInfo *file)
{
    const char *colon = file->nHeaderBytes > 0 ? nullptr : strchr(file->pszFilename, ':');
    while (colon && (colon = strchr(colon + 1, ':')))
        if (!isalnum(static_cast<unsigned char>(colon[1])) && colon[1] != '_')
            return refuse(file->pszFilename), nullptr;
    return file->nHeaderBytes > 0 || STARTS_WITH_CI(file->pszFilename, "NETCDF:") ? open_any_netcdf(file)
                                                                                  : nullptr;
}

CPLHTTPResult *fetch_nothing(const char *url, CSLConstList, GDALProgressFunc, void *, CPLHTTPFetchWriteFunc,
                             void *, void *)
{
    refuse(url);
    auto *result = static_cast<CPLHTTPResult *>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    return result;
}

const char *const options[][2] = {{"GDAL_VRT_ENABLE_PYTHON", "NO"}, {"GDAL_DRIVER_PATH", "disable"},
                                  {"AAIGRID_DATATYPE", "Float64"},  {"GRASSASCIIGRID_DATATYPE", "Float64"},
                                  {"GTIFF_REPORT_COMPD_CS", "YES"}, {"OGR_CSV_MAX_LINE_SIZE", "-1"}};

/* Installs the handler that opens nothing. GDAL keeps the pointer to its prefix. */
void close_system(const std::string &prefix)
{
    static auto *const handlers = new std::map<std::string, VSIFilesystemHandler *>;
    auto [place, is_new] = handlers->try_emplace(prefix);
    if (is_new) {
        VSIFilesystemPluginCallbacksStruct *none = VSIAllocFilesystemPluginCallbacksStruct();
        none->open = [](void *, const char *name, const char *) -> void * { return refuse(name), nullptr; };
        VSIInstallPluginHandler(place->first.c_str(), none);
        VSIFreeFilesystemPluginCallbacksStruct(none);
        place->second = VSIFileManager::GetHandler(prefix.c_str());
    }
    VSIFileManager::InstallHandler(prefix, place->second);
}

std::mutex one_call_at_a_time;

class confinement
{
    const std::lock_guard<std::mutex> turn{one_call_at_a_time};
    const CPLErrorHandler on_error = CPLSetErrorHandler(CPLQuietErrorHandler);
    const bool had_network = OSRGetPROJEnableNetwork();
    std::vector<std::optional<std::string>> values;
    std::vector<std::pair<GDALDriver *, decltype(GDALDriver::pfnOpen)>> drivers;
    std::map<std::string, VSIFilesystemHandler *> systems;

    void confine_drivers()
    {
        static const bool are_registered = (GDALAllRegister(), true);
        (void)are_registered;
        for (int i = 0; i < GDALGetDriverCount(); i++) {
            GDALDriver *driver = GetGDALDriverManager()->GetDriver(i);
            drivers.emplace_back(driver, driver->pfnOpen);
        }
        for (const auto &[driver, open] : drivers)
            if (CSLFindString(formats, driver->GetDescription()) < 0) {
                GDALDeregisterDriver(driver);
            } else if (EQUAL(driver->GetDescription(), "MEM")) {
                driver->pfnOpen = nullptr; /* its names are addresses in memory */
            } else if (EQUAL(driver->GetDescription(), "netCDF")) {
                open_any_netcdf = open;
                driver->pfnOpen = open_local_netcdf;
            }
    }

    void confine_systems()
    {
        const CPLStringList prefixes(CSLAddString(VSIGetFileSystemsPrefixes(), "/vsicurl?"));
        for (int i = 0; i < prefixes.size(); i++)
            if (CSLFindString(local_systems, prefixes[i]) < 0)
                systems.emplace(prefixes[i], VSIFileManager::GetHandler(prefixes[i]));
        for (const auto &system : systems)
            close_system(system.first);
    }

  public:
    confinement()
    {
        for (const auto &option : options) {
            const char *value = CPLGetConfigOption(option[0], nullptr);
            values.push_back(value ? std::optional<std::string>(value) : std::nullopt);
            CPLSetConfigOption(option[0], option[1]);
        }
        CPLPushErrorHandler(CPLQuietErrorHandler); /* over any that this thread has */
        if (had_network)
            OSRSetPROJEnableNetwork(FALSE);
        CPLHTTPSetFetchCallback(fetch_nothing, nullptr);
        confine_drivers();
        confine_systems();
    }

    /* The drivers get their order back, in which they are tried. */
    ~confinement()
    {
        for (const auto &system : systems)
            VSIFileManager::InstallHandler(system.first, system.second);
        for (const auto &[driver, open] : drivers) {
            GDALDeregisterDriver(driver);
            driver->pfnOpen = open;
            GDALRegisterDriver(driver);
        }
        CPLHTTPSetFetchCallback(nullptr, nullptr);
        if (had_network)
            OSRSetPROJEnableNetwork(TRUE);
        for (size_t i = 0; i < values.size(); i++)
            CPLSetConfigOption(options[i][0], values[i] ? values[i]->c_str() : nullptr);
        CPLPopErrorHandler();
        CPLSetErrorHandler(on_error);
    }
};

template <auto function, typename... Arguments> auto confined(Arguments... arguments)
{
    const confinement during_the_call;
    return function(arguments...);
}
} // namespace

__attribute__((visibility("default"))) const ff_gis *faceflux_gis(void)
{
    static const ff_gis gis = {confined<gis_parse_crs>,     confined<gis_check_crs>,
                               confined<gis_find_latitude>, confined<gis_read_raster>,
                               confined<gis_read_outlines>, confined<gis_write_raster>,
                               confined<gis_list_bands>,    confined<gis_close_raster>};
    return &gis;
}
