"""The C library as a package: what it exports, who its client is, and the manual's example."""

import re
import shlex
import subprocess

import pytest
from conftest import PROGRAM, ROOT

HEADER = (ROOT / "app/include/faceflux.h").read_text()
PAGE = (ROOT / "docs/library.md").read_text()
DECLARED = set(re.findall(r"^\w.*?\b(faceflux_\w+)\(", HEADER, re.MULTILINE))
LIBRARY = PROGRAM.parent / "libfaceflux.so"
pytestmark = pytest.mark.skipif(
    not (PROGRAM.parent / "cmake_install.cmake").exists(), reason="the program is not in a build folder"
)


def call(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def symbols(path, *which):
    return {line.split()[-1].split("@")[0] for line in call("nm", *which, path).splitlines()}


def test_it_exports_the_header_and_nothing_else():
    assert symbols(LIBRARY, "--dynamic", "--defined-only") == DECLARED


def test_it_has_no_means_to_print_or_to_exit():
    assert not symbols(LIBRARY, "--dynamic", "--undefined-only") & {"stdout", "printf", "puts", "perror"}
    sources = [
        path for folder in ("app", "mesh", "solver", "reduce") for path in (ROOT / folder).rglob("*.c*")
    ]
    found = [path for path in sources if re.search(r"\b(stdout|stderr)\b|\b(exit|abort)\(", path.read_text())]
    assert {path.parent for path in found} == {ROOT / "app/cli"}


def test_the_program_holds_none_of_the_solver():
    assert "faceflux_run" in symbols(PROGRAM, "--dynamic", "--undefined-only")
    assert not [name for name in symbols(PROGRAM, "--defined-only") if re.match("(solver|mesh|case)_", name)]


def test_the_manual_names_every_call():
    assert DECLARED - set(re.findall(r"faceflux_\w+", PAGE)) == {
        "faceflux_this_build",
        "faceflux_join_ranks",
        "faceflux_leave_ranks",
    }


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    call("cmake", "--install", PROGRAM.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def assert_isentropic(program):
    printed = call(program, cwd=program.parent)
    assert printed == block("text")
    for pressure, mach in re.findall(r"(\d+) Pa: Mach (.*)", printed):
        assert float(mach) == pytest.approx((5 * ((1e5 / float(pressure)) ** (2 / 7) - 1)) ** 0.5, abs=1e-4)


def test_the_example_builds_with_cmake(prefix, tmp_path):
    (tmp_path / "example.c").write_text(block("c"))
    (tmp_path / "CMakeLists.txt").write_text(block("cmake"))
    call("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    call("cmake", "--build", "build", cwd=tmp_path)
    assert_isentropic(tmp_path / "build/example")


def test_the_example_builds_with_pkg_config_and_the_header_is_c_plus_plus(prefix, tmp_path, monkeypatch):
    (tmp_path / "example.c").write_text(block("c"))
    (description,) = prefix.rglob("libfaceflux.pc")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(description.parent))
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "libfaceflux"))
    strict = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
    call("cc", "-std=c99", *strict, "example.c", *flags, "-o", "example", cwd=tmp_path)
    assert_isentropic(tmp_path / "example")
    (tmp_path / "other.cpp").write_text(
        "#include <faceflux.h>\nint main() { return !faceflux_this_build(); }"
    )
    call("c++", *strict, "other.cpp", *flags, "-o", "other", cwd=tmp_path)
    call(tmp_path / "other")
