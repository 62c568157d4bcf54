"""The shape of the source tree, and the manual's references to it and to itself."""

import re
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

# From the top. A folder may include only from itself and from the rows below it.
LAYERS = [
    ["app/cli"],
    ["app/library"],
    ["app/commands", "app/sweep"],
    ["app/run", "app/bench"],
    ["app/results"],
    ["app/case"],
    ["app/deck", "app/data"],
    ["app/text", "app/gis", "app/include"],
    ["solver"],
    ["solver/time"],
    ["solver/monitors"],
    ["solver/linear"],
    ["solver/backends/reference", "solver/backends/cpu", "solver/backends/cuda"],
    ["solver/backends/host"],
    ["solver/models"],
    ["solver/models/spalart_allmaras", "solver/models/sst"],
    ["solver/models/turbulence", "solver/models/subgrid"],
    ["solver/models/gas", "solver/models/water", "solver/models/transport"],
    ["solver/space"],
    ["solver/kernels"],
    ["solver/problem"],
    ["solver/physics"],
    ["solver/numeric"],
    ["mesh/readers", "mesh/partition"],
    ["mesh"],
    ["mesh/text", "mesh/ranks"],
    ["reduce"],
]
DEPTH = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def layer_of(path):
    return next(str(folder) for folder in path.relative_to(ROOT).parents if str(folder) in DEPTH)


def includes(folder):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".c", ".h", ".cu", ".cuh", ".in"):
            for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
                yield path, (ROOT / name).resolve()


@pytest.mark.parametrize("folder", ["app", "solver", "mesh", "reduce"])
def test_a_folder_includes_only_from_those_below_it(folder):
    pairs = list(includes(folder))
    assert pairs
    for path, header in pairs:
        assert (
            header.is_relative_to(ROOT) and header.exists()
        ), f"{path} must name {header.name} from the root"
        ours, theirs = layer_of(path), layer_of(header)
        assert ours == theirs or DEPTH[ours] < DEPTH[theirs], f"{path} includes {header}"


def test_every_folder_of_the_solver_and_the_mesh_is_a_layer():
    sources = [path for folder in ("solver", "mesh") for path in (ROOT / folder).rglob("*.[ch]")]
    formats = {
        f"mesh/readers/{name}" for name in ("cgns", "fluent", "openfoam")
    }  # parts of the readers' layer
    assert {str(path.parent.relative_to(ROOT)) for path in sources} <= set(DEPTH) | formats


def test_only_the_catalog_knows_a_model_s_folder_or_its_name():
    models = ROOT / "solver" / "models"
    outside = [
        pair for folder in ("app", "solver") for pair in includes(folder) if models not in pair[0].parents
    ]
    assert [pair for pair in outside if pair[1].parent.parent == models] == []
    tested = re.compile(r'cmp\(.*"(shallow_water|navier_stokes|transport)"')
    assert [path for path in {pair[0] for pair in outside} if tested.search(path.read_text())] == []


def test_the_files_that_read_a_case_call_each_other_one_way():
    texts = {path.name: path.read_text() for path in (ROOT / "app" / "case").glob("*.c")}
    defined = re.compile(r"^(?!static|typedef)\w[\w *]*?(\w+)\(", re.MULTILINE)
    homes = {function: name for name, text in texts.items() for function in defined.findall(text)}
    calls = {
        name: {homes[word] for word in re.findall(r"(?<![.>\w])(\w+)\(", text) if word in homes} - {name}
        for name, text in texts.items()
    }
    assert list(TopologicalSorter(calls).static_order()).index("case.c") > len(texts) / 2


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the project, as a file and an anchor, which may be empty."""
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page)):
        yield (page.parent / name).resolve() if name else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in links(page):
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{target}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_the_files_that_the_manual_names_exist():
    folders = "app|solver|mesh|reduce|tests|scripts|inputs|validation|benchmarks|python"
    text = "\n".join(page.read_text() for page in PAGES)
    names = {name for name in re.findall(rf"`((?:{folders})/[\w/.-]*)[` ]", text) if "NAME" not in name}
    assert names and [name for name in sorted(names) if not (ROOT / name).exists()] == []
