"""The imports prove that the core and each extra declare all that they use.

`make installs` does the real installs, which take too long for every change.
"""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from mentionary.utils.extras import MODULES

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
SOURCES = {
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "src/mentionary").rglob("*.py")
}
# The packages that may lean on an extra. Any other module has to call `require` first.
HOMES = {
    "mentionary.server": "serve",
    "mentionary.training": "train",
    "mentionary.engines.ray": "ray",
    "mentionary.integrations.spacy": "spacy",
}
# No extra can install ONNX Runtime's GPU build, so `check_device` names it, and onnx with it.
FOR_A_GPU = {"mentionary.utils.devices": {"onnx"}, "mentionary.utils.dequantise": {"onnx"}}
distributions = cache(metadata.packages_distributions)


def installed_by(requirements, extras=("",)):
    """The distributions that these requirements bring, with their own."""
    names = set()
    for requirement in map(Requirement, requirements):
        marker = requirement.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in extras):
            names |= _brought_by(requirement.name, ("", *requirement.extras))
    return names


@cache
def _brought_by(name, extras):
    return {canonicalize_name(name)} | installed_by(metadata.requires(name) or [], extras)


def _imports(node, is_lazy=False):
    if isinstance(node, ast.Import):
        yield from ((alias.name, is_lazy) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((f"{node.module}.{alias.name}", is_lazy) for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child, is_lazy or isinstance(node, ast.FunctionDef))


@cache
def imports(module):
    """Each name that a module imports, and whether it does so inside a function."""
    return list(_imports(ast.parse(SOURCES[module].read_text("utf-8"))))


def libraries(name):
    """The top-level modules of other projects that importing this dotted name loads."""
    seen, waiting = set(), [name]
    while waiting:
        parts = waiting.pop().split(".")
        for module in {".".join(parts[: n + 1]) for n in range(len(parts))} - seen:
            seen.add(module)
            if module in SOURCES:
                waiting += [each for each, is_lazy in imports(module) if not is_lazy]
    return {each for each in seen if "." not in each} - {"mentionary", *sys.stdlib_module_names}


def missing(names, extras):
    declared = [*PROJECT["dependencies"], *(each for extra in extras for each in EXTRAS[extra])]
    installed = installed_by(declared)
    return {
        library
        for library in set().union(*map(libraries, names))
        if installed.isdisjoint(map(canonicalize_name, distributions().get(library, [])))
    }


def test_each_module_needs_only_what_its_install_declares():
    lacking = {}
    for module, path in SOURCES.items():
        home = [extra for package, extra in HOMES.items() if f"{module}.".startswith(f"{package}.")]
        required = re.findall(r'require\("(\w+)"', path.read_text("utf-8"))
        lazy = [name for name, is_lazy in imports(module) if is_lazy]
        lacking[module] = missing([module], home) | missing(lazy, home + required)
    assert {module: names for module, names in lacking.items() if names} == FOR_A_GPU


def test_the_proof_notices_a_missing_extra():
    assert "fastapi" in missing(["mentionary.server.app"], ["train"])


@pytest.mark.parametrize("extra", MODULES)
def test_what_is_asked_for_is_what_the_extra_installs(extra):
    assert not missing(MODULES[extra], [extra])
