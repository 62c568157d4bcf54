"""The installed product, away from the checkout: by `cmake --install`, from the .deb, and by pip."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT, Results
from PIL import Image
from small_cases import TUBE, changed

import faceflux as ff

BUILD = PROGRAM.parent
pytestmark = pytest.mark.skipif(
    not (BUILD / "cmake_install.cmake").exists(), reason="the program is not in a build folder"
)


def call(*command, cwd=None, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    process = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=1800)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def install(build, folder):
    """Installs, then moves the prefix: nothing may depend on where it was."""
    call("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(BUILD, tmp_path_factory.mktemp("installed"))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("Debian's packaging tools are not installed")
    folder = tmp_path_factory.mktemp("package")
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (path,) = folder.glob("faceflux_*.deb")
    return path


@pytest.fixture(scope="module")
def unpacked(package):
    call("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root" / "usr"


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """With a wheel of the last commit, without CUDA and MPI. Few kernels and no optimisation save time."""
    if not (ROOT / ".git").exists() or not os.environ.get("FACEFLUX_WHEEL_PYTHON"):
        pytest.skip("this needs a git checkout, and a FACEFLUX_WHEEL_PYTHON with scikit-build-core")
    folder = tmp_path_factory.mktemp("pip")
    source = folder / "source"  # since git trusts only a repository of this user's
    call("git", "-c", "safe.directory=*", "clone", "--quiet", ROOT.as_uri(), source)
    options = " ".join(f"-DFACEFLUX_{it}" for it in ("CUDA=OFF", "MPI=OFF", "KERNELS=euler_2_"))
    pip = [os.environ["FACEFLUX_WHEEL_PYTHON"], "-m", "pip", "--no-cache-dir", "--disable-pip-version-check"]
    build = ["wheel", "--no-index", "--no-deps", "--no-build-isolation", f"git+{source.as_uri()}"]
    call(*pip, *build, cwd=folder, CMAKE_ARGS=options, SKBUILD_CMAKE_BUILD_TYPE="None")
    shutil.rmtree(source)
    call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "venv")
    (wheel,) = folder.glob("faceflux-*.whl")
    call(*pip, "--python", folder / "venv/bin/python", "install", "--no-index", "--no-deps", wheel)
    return folder / "venv"


@pytest.fixture(scope="module")
def cloned(venv):
    (prefix,) = venv.glob("lib/python*/site-packages/faceflux/prefix")
    return prefix


@pytest.fixture(params=["installed", "unpacked", "cloned"])
def prefix(request):
    return request.getfixturevalue(request.param)


def run_example(prefix, folder):
    """A deck that names a mesh file, so that the mesh must have been installed beside it."""
    deck = prefix / "share/faceflux/inputs/forward_step.yaml"
    call(prefix / "bin/faceflux", "run", deck, "--set", "time.steps=5", "--set", "mesh.refine=0", cwd=folder)
    return Results(folder / "out/forward_step")


def test_an_example_gives_the_bits_of_the_program_in_the_checkout(prefix, faceflux, tmp_path):
    expected = faceflux.run(ROOT / "inputs/forward_step.yaml", settings={"time.steps": 5, "mesh.refine": 0})
    run_example(prefix, tmp_path).assert_same_bits(expected)


def write_library_example(folder):
    """Writes the manual's program, and returns what it should print."""
    page = (ROOT / "docs/reduce.md").read_text()
    source, printed = re.search(r"```c\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL).groups()
    (folder / "example.c").write_text(source)
    return printed


def library_example_project():
    return re.search(r"```cmake\n(.*?)```", (ROOT / "docs/reduce.md").read_text(), re.DOTALL)[1]


def test_a_c_program_links_through_pkg_config(prefix, tmp_path):
    printed = write_library_example(tmp_path)
    (description,) = prefix.rglob("faceflux.pc")
    flags = call("pkg-config", "--cflags", "--libs", "faceflux", PKG_CONFIG_PATH=description.parent)
    call("cc", "example.c", *shlex.split(flags), "-o", "example", cwd=tmp_path)
    assert call(tmp_path / "example") == printed


def test_a_c_program_links_through_find_package(prefix, tmp_path):
    printed = write_library_example(tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(library_example_project())
    call("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    call("cmake", "--build", "build", cwd=tmp_path)
    assert call(tmp_path / "build/example") == printed


def test_a_project_that_includes_the_source_gets_the_library_and_none_of_its_tests(tmp_path):
    printed = write_library_example(tmp_path)
    project = library_example_project().replace(
        "find_package(faceflux REQUIRED)",
        f'include(CTest)\nadd_subdirectory("{ROOT}" faceflux EXCLUDE_FROM_ALL)',
    )
    (tmp_path / "CMakeLists.txt").write_text(project)
    options = ["-DFACEFLUX_CUDA=OFF", "-DCMAKE_BUILD_TYPE=None"]
    call("cmake", "-G", "Ninja", "-B", "build", *options, cwd=tmp_path)
    call("cmake", "--build", "build", cwd=tmp_path)
    assert call(tmp_path / "build/example") == printed
    assert "Total Tests: 0" in call("ctest", "--test-dir", "build", "--show-only", cwd=tmp_path)


def library_in(prefix):
    (path,) = prefix.rglob("libfaceflux.so.*")
    return path


def needed_libraries(program):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", call("readelf", "--dynamic", program, LC_ALL="C"))


def test_the_clone_has_neither_cuda_nor_mpi(cloned):
    assert "back ends: cpu reference\n" in call(cloned / "bin/faceflux", "--version")
    assert not re.search("cuda|mpi|metis", " ".join(needed_libraries(library_in(cloned))))


def field_names(package, field):
    """The names of the packages in a field such as Depends."""
    return {part.split()[0] for part in re.split("[,|]", call("dpkg-deb", "--field", package, field))}


def test_the_package_depends_on_the_owner_of_each_library_that_the_program_needs(package, unpacked):
    depends = field_names(package, "Depends")
    libraries = needed_libraries(library_in(unpacked))
    assert any("hdf5" in library for library in libraries)
    for library in libraries:
        owners = {line.split(":")[0] for line in call("dpkg-query", "--search", f"*/{library}").splitlines()}
        assert owners & depends, library
    assert not any(name.endswith("-dev") for name in depends)


def test_the_package_recommends_what_the_tools_need(package):
    assert {"paraview", "xvfb", "python3-matplotlib", "python3-h5py"} <= field_names(package, "Recommends")


@pytest.fixture(params=["installed", "venv"])
def home(request):
    """A folder with the three commands in its `bin`."""
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("tool", ["plot", "render"])
def test_a_tool_draws_from_where_it_is_installed(home, tool, faceflux):
    if tool == "render" and not shutil.which("pvbatch"):
        pytest.skip("ParaView is not installed")
    before = set(home.rglob("*"))
    results = faceflux.run(TUBE)
    (faceflux.folder / "csv.py").write_text("raise SystemExit('the working folder is no place for modules')")
    call(f"faceflux-{tool}", results.path, cwd=faceflux.folder, PATH=f"{home / 'bin'}:{os.environ['PATH']}")
    pictures = list(results.path.glob("*.png"))
    assert pictures and all(len(set(Image.open(path).getdata())) > 20 for path in pictures)
    assert set(home.rglob("*")) == before


@pytest.mark.parametrize("tool", ["faceflux-plot", "faceflux-render"])
def test_a_tool_goes_by_its_installed_name(home, tool):
    assert call(home / "bin" / tool, "--help").startswith(f"usage: {tool} ")


RUN_FROM_PYTHON = """
import faceflux
from faceflux import paths
faceflux.run(paths.inputs() / "forward_step.yaml", set={"time.steps": 5, "mesh.refine": 0})
assert (paths.include() / "faceflux.h").is_file() and (paths.PACKAGE / "py.typed").is_file()
print(paths.library())
"""


@pytest.mark.parametrize("name", ["installed", "unpacked", "venv"])
def test_the_python_package_runs_an_example_with_its_own_library(name, request, faceflux, tmp_path):
    home = request.getfixturevalue(name)
    python = home / "bin/python" if name == "venv" else sys.executable
    printed = call(
        python, "-Bc", RUN_FROM_PYTHON, cwd=tmp_path, PYTHONPATH=home / "lib/python3/dist-packages"
    )
    assert printed.startswith(str(home.resolve()))
    expected = faceflux.run(ROOT / "inputs/forward_step.yaml", settings={"time.steps": 5, "mesh.refine": 0})
    Results(tmp_path / "out/forward_step").assert_same_bits(expected)


def test_the_wheel_has_the_version_of_the_program_and_the_library_once(venv, cloned):
    assert call(venv / "bin/faceflux", "--version").split()[1] == ff.__version__
    assert any(venv.glob(f"lib/python*/site-packages/faceflux-{ff.__version__}.dist-info"))
    assert sum(path.stat().st_size > 1000 for path in cloned.glob("lib/libfaceflux.so*")) == 1


def test_pip_s_command_has_the_signals_and_statuses_of_the_program(venv, faceflux):
    command = [venv / "bin/faceflux", "run", faceflux.deck(changed(TUBE, time={"end": 1e9}))]
    with subprocess.Popen(command, cwd=faceflux.folder, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read() and process.wait() == 128 + signal.SIGINT
    assert (faceflux.folder / "out/deck/checkpoint.h5").exists()
    assert subprocess.run(command, cwd=faceflux.folder, capture_output=True).returncode == 2


def test_a_wheel_names_the_libraries_that_a_system_lacks_and_their_packages(cloned, tmp_path):
    if not shutil.which("dpkg-query"):
        pytest.skip("this is no Debian")
    package = shutil.copytree(cloned.parent, tmp_path / "faceflux")
    for path in (package / "libraries.json", *package.glob("prefix/lib/libfaceflux.so.*")):
        renamed = path.read_bytes().replace(b"libcsv.so", b"libcsX.so").replace(b"libcgns.so", b"libcgnX.so")
        path.write_bytes(renamed)
    scripts = {"from faceflux.tools.program import main; main()": 4, "import faceflux; faceflux.run({})": 1}
    for script, status in scripts.items():
        process = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
        assert (
            process.returncode == status and "libcsX.so" in process.stderr and "libcgnX.so" in process.stderr
        )
        packages = re.search("sudo apt-get install (.*)", process.stderr)[1].split()
        files = call("dpkg-query", "--listfiles", *packages)
        assert len(packages) == 2 and "/libcsv.so." in files and "/libcgns.so." in files


def test_a_wheel_knows_the_package_of_every_library_that_it_needs(cloned):
    if not shutil.which("dpkg-query"):
        pytest.skip("this is no Debian")
    binaries = [library_in(cloned), *cloned.rglob("libfaceflux_gis.so")]
    needed = {library for path in binaries for library in needed_libraries(path)}
    assert needed == set(json.loads((cloned.parent / "libraries.json").read_text()))


def test_a_build_lists_all_that_it_lacks_in_one_command(tmp_path):
    """CMake is given an empty root for headers and libraries, and pkg-config an empty folder."""
    hidden = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY")]
    hidden.append("-DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON")  # which h5cc would give away
    command = ["cmake", "-S", ROOT, "-B", tmp_path / "build", f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", *hidden]
    environment = os.environ | {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    (line,) = re.findall("sudo apt-get install (.*)", process.stderr)
    listed = re.search(r"build_needs=\((.*?)\)", (ROOT / "scripts/packages.sh").read_text(), re.DOTALL)[1]
    libraries = set(re.findall(r"'(\S+-dev) ", listed))
    libraries.remove("libwxgtk3.2-dev")  # whose name depends on the release
    assert process.returncode != 0 and libraries <= set(line.split())


def test_the_whole_manual_and_every_example_are_installed(installed):
    for source, target in ("docs", "share/doc/faceflux/docs"), ("inputs", "share/faceflux/inputs"):
        for path in (ROOT / source).glob("*.*"):
            assert (installed / target / path.name).read_bytes() == path.read_bytes()


@pytest.fixture(scope="module")
def usage():
    """Each command, and its options, as --help lists them."""
    commands = re.findall(r"^  ([a-z]+) ", call(PROGRAM, "--help"), re.MULTILINE)
    assert "run" in commands
    return {
        name: set(re.findall(r"^  (--[a-z-]+)", call(PROGRAM, name, "--help"), re.MULTILINE))
        for name in commands
    }


def test_the_man_page_has_the_commands_and_options_of_the_help(installed, usage):
    page = (installed / "share/man/man1/faceflux.1").read_text().replace("\\-", "-")

    def entries(section):
        text = page.partition(f".SH {section}\n")[2].partition("\n.SH")[0]
        return {re.match(r'\.BI? "?([a-z-]+)', entry)[1]: entry for entry in text.split(".TP\n")[1:]}

    documented = {
        name: {"--help", *re.findall("--[a-z-]+", text)} for name, text in entries("COMMANDS").items()
    }
    assert documented == usage
    assert set(entries("OPTIONS")) == set.union(*usage.values())


def complete(prefix, *words):
    """What bash offers for the last of the words."""
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _faceflux "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/faceflux"
    return set(call("bash", "-c", script, completion, prefix / "bin/faceflux", *words).split())


def test_completion_offers_the_commands_and_options_of_the_help(installed, usage):
    assert complete(installed, "") == set(usage)
    assert complete(installed, "c") == {"check", "compare"}
    for name, options in usage.items():
        assert complete(installed, name, "--") == options
    assert complete(installed, "run", "deck") == set()


def test_completion_offers_back_ends_and_models(installed):
    assert complete(installed, "run", "--backend", "") >= {"auto", "cpu", "reference"}
    assert complete(installed, "run", "--backend", "=", "r") == {"reference"}
    rows = "".join(path.read_text() for path in ROOT.glob("solver/models/*/declaration.h"))
    models = set(re.findall(r'(?<!TURBULENT_MODEL\()\.name = "(\w+)",[\s\\]+\.help', rows))
    assert complete(installed, "init", "--model", "") == models
