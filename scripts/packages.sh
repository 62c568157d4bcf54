# shellcheck shell=bash
# What the scripts need, and `require`, which installs it. Each entry is a Debian package, then a
# command that succeeds when the thing is there, however it was installed.

python=${FACEFLUX_PYTHON:-/usr/bin/python3}

has() { command -v "$1"; }
has_library() { pkg-config --exists "$1"; }
has_module() { "$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "$1"; }
has_fuzzer() { compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*"; }
has_mpi_header() { mpicc -E -include mpi.h -x c /dev/null; } # mpicc may be there without it
has_package() { ! has dpkg-query || dpkg-query -W -f '${Status}' "$1" | grep -q 'ok installed'; }

# shellcheck disable=SC2034 # read by name in require
{
    build_needs=(
        'gcc has cc'
        'g++ has c++'
        'cmake has cmake'
        'ninja-build has ninja'
        'pkg-config has pkg-config'
        'libhdf5-dev has_library hdf5 || has h5cc'
        'libcgns-dev has_package libcgns-dev'
        'zlib1g-dev has_library zlib'
        'libyaml-dev has_library yaml-0.1'
        'libmuparser-dev has_library muparser'
        'libcsv-dev has_package libcsv-dev'
        'libudunits2-dev has_library udunits'
        'libwxgtk3.2-dev has wx-config'
        'libjansson-dev has_library jansson'
    )
    gdal_needs=(
        'libgdal-dev has_library gdal'
    )
    mpi_needs=(
        'libopenmpi-dev has_mpi_header'
        'openmpi-bin has mpirun'
        'libmetis-dev has_package libmetis-dev'
    )
    python_needs=(
        'python3 has_module json'
    )
    render_needs=(
        'paraview has pvbatch'
        'python3-paraview has_package python3-paraview'
        'python3-pil has_module PIL'
        'python3-h5py has_module h5py'
        'python3-matplotlib has_module matplotlib'
        'python3-yaml has_module yaml'
        'python3-gdal has_module osgeo'
        'xvfb has xvfb-run'
        'xauth has xauth'
        'libgl1-mesa-dri has_package libgl1-mesa-dri'
    )
    plot_needs=(
        'python3-numpy has_module numpy'
        'python3-h5py has_module h5py'
        'python3-matplotlib has_module matplotlib'
        'python3-yaml has_module yaml'
    )
    test_needs=(
        'libcmocka-dev has_library cmocka'
        'python3-pytest has_module pytest'
        'gmsh has gmsh'
        'python3-gmsh has_module gmsh'
        'gdal-bin has gdalinfo'
        'python3-gdal has_module osgeo'
        'git has git'
        'dpkg-dev ! has dpkg || has dpkg-shlibdeps'
        'file has file'
        'python3-venv has_module ensurepip'
        'python3-scipy has_module scipy'
        'python3-pandas has_module pandas'
        'python3-mpi4py has_module mpi4py'
        'locales-all locale -a | grep -i de_DE.utf'
    )
    fresh_needs=(
        'debootstrap has debootstrap'
        'git has git'
    )
    fuzz_needs=(
        'clang has clang'
        'libclang-rt-dev has_fuzzer'
        'libomp-dev has_package libomp-dev'
        'make has make'
        'python3 has_module json'
    )
    lint_needs=(
        'git has git'
        'clang-format has clang-format'
        'clang-tidy has clang-tidy'
        'libomp-dev has_package libomp-dev'
        'shellcheck has shellcheck'
        'python3-venv has_module ensurepip'
    )
}

missing_packages() {
    local -n needs=$1_needs
    local need
    for need in "${needs[@]}"; do
        eval "${need#* }" >/dev/null 2>&1 || echo "${need%% *}"
    done
}

# named_here PACKAGE...: as this release names them. Ubuntu 22.04 has an older wxWidgets.
named_here() {
    if ! apt-cache show libwxgtk3.2-dev >/dev/null 2>&1 && apt-cache show libwxbase3.0-dev >/dev/null 2>&1; then
        set -- "${@/libwxgtk3.2-dev/libwxbase3.0-dev}"
    fi
    printf '%s\n' "$@"
}

# require GROUP...: installs what the groups lack on Debian and Ubuntu; elsewhere lists it and fails.
require() {
    local group missing as_root=(env DEBIAN_FRONTEND=noninteractive)
    mapfile -t missing < <(for group in "$@"; do missing_packages "$group"; done)
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    if ! has apt-get >/dev/null || ! has "${as_root[0]}" >/dev/null; then
        echo "Please install these first (by their Debian names): ${missing[*]}" >&2
        return 4
    fi
    echo "Installing with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update >&2 || echo "Going on with the package lists at hand." >&2
    mapfile -t missing < <(named_here "${missing[@]}")
    "${as_root[@]}" apt-get -qq install -y --no-install-recommends "${missing[@]}" >&2
}

# start_tool NAME FOLDER ARGUMENT...: becomes that tool of the Python package in the folder, and writes nothing there.
start_tool() {
    export FACEFLUX_TOOL=${0##*/} # its name in the help
    exec "$python" -B -c "import sys; sys.path[0] = sys.argv.pop(1); from faceflux.tools.$1 import main; main()" "${@:2}"
}
