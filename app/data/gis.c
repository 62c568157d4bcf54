/* Loads the module of maps, from beside the library or from where it is installed. */
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

#include "app/data/raster.h"

static const char *const folders[] = {".", "faceflux"};

/* The folder of the file that holds this code. The loader knows it for a library, but not for a program. */
static const char *find_home(char room[PATH_MAX])
{
    struct link_map *file = NULL;
    if (dladdr1(folders, &(Dl_info){0}, (void **)&file, RTLD_DL_LINKMAP) && *file->l_name)
        return dlinfo(file, RTLD_DI_ORIGIN, room) == 0 ? room : "";
    return readlink("/proc/self/exe", room, PATH_MAX - 1) > 0 ? dirname(room) : "";
}

ff_status gis_load(const ff_gis **gis, ff_error *error)
{
    char room[PATH_MAX] = "", path[2 * PATH_MAX];
    const char *home = find_home(room);
    for (int i = 0; i < FF_LENGTH(folders) && !*gis; i++) {
        snprintf(path, sizeof path, "%s/%s/libfaceflux_gis.so", home, folders[i]);
        if (access(path, F_OK) != 0)
            continue;
        void *module = dlopen(path, RTLD_NOW), *entry = module ? dlsym(module, FF_GIS_ENTRY) : NULL;
        if (!entry)
            return FF_FAIL(error, FF_SYSTEM_FAILED,
                           "maps need GDAL, which does not load: %s. On Debian and Ubuntu: sudo apt-get "
                           "install libgdal-dev",
                           dlerror());
        *gis = ((__typeof__(faceflux_gis) *)entry)();
    }
    return *gis ? FF_OK
                : FF_FAIL(error, FF_BAD_INPUT,
                          "maps need GDAL, and this faceflux was built without it, or has lost its "
                          "libfaceflux_gis.so; install "
                          "libgdal-dev and build it again with -DFACEFLUX_GDAL=ON");
}
