"""The demo's documents: the running Python's standard-library documentation, read from its docstrings."""

import ast
import json
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path

SHORTEST = 120  # characters; a shorter docstring only restates its name
_NOT_DOCUMENTATION = frozenset(
    {"test", "tests", "idlelib", "lib2to3", "turtledemo", "encodings", "distutils", "pydoc_data"}
)

Definition = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def write_documentation(target: Path) -> None:
    """One record for each module, and each of its public classes and functions. Sources are parsed, never imported."""
    library = Path(sysconfig.get_path("stdlib"))
    with target.open("w", encoding="utf-8") as file:
        for module, path in _modules(library):
            for name, text in _documented(module, path):
                if len(text) >= SHORTEST:
                    file.write(json.dumps({"id": name, "title": name, "text": text}) + "\n")


def _modules(library: Path) -> Iterator[tuple[str, Path]]:
    for top in sorted(sys.stdlib_module_names):
        for path in [library / f"{top}.py", *sorted((library / top).rglob("*.py"))]:
            parts = [part for part in path.relative_to(library).with_suffix("").parts if part != "__init__"]
            if path.is_file() and not any(part[0] == "_" or part in _NOT_DOCUMENTATION for part in parts):
                yield ".".join(parts), path


def _documented(module: str, path: Path) -> Iterator[tuple[str, str]]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(path.read_bytes())
    yield module, ast.get_docstring(tree) or ""
    for name, definition in _public(tree).items():
        methods = _public(definition).items() if isinstance(definition, ast.ClassDef) else ()
        sections = [f"{method}()\n\n{text}" for method, node in methods if (text := ast.get_docstring(node))]
        yield f"{module}.{name}", "\n\n".join([ast.get_docstring(definition) or "", *sections]).strip()


def _public(parent: ast.Module | ast.ClassDef) -> dict[str, Definition]:
    return {node.name: node for node in parent.body if isinstance(node, Definition) and node.name[0] != "_"}
