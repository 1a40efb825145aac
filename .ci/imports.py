"""Fails if the crate's files, or its folders, import each other in a circle."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

SOURCE = Path(__file__).parent.parent / "src"


def module_of(path: Path) -> Module:
    parts = path.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def expand(tree: str) -> list[str]:
    """`a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(group[1] + item.strip() for item in group[2].split(",") if item.strip())
        tree = tree[: group.start()] + paths + tree[group.end() :]
    return [path.split(" as ")[0].removesuffix("::self") for path in tree.split(",")]


def absolute(path: str, home: Module) -> Module:
    parts = path.split("::")
    if parts[0] == "crate":
        return tuple(parts[1:])
    while parts[0] in ("self", "super"):
        home = home[:-1] if parts.pop(0) == "super" else home
    return (*home, *parts)


def uses(code: str, prefix: str) -> Iterator[str]:
    for tree in re.findall(rf"^\s*{prefix}use ([^;]+);", code, re.MULTILINE):
        yield from expand(" ".join(tree.split()))


def main() -> int:
    files = {module_of(path): path for path in SOURCE.rglob("*.rs") if path.stem not in ("main", "tests")}
    codes = {
        module: re.sub(r"//.*", "", re.split(r"mod tests \{", path.read_text())[0]) for module, path in files.items()
    }
    exported = r"pub(?:\([\w ]+\))? "
    aliases = {
        (*module, path.split("::")[-1]): absolute(path, module)
        for module, code in codes.items()
        for path in uses(code, exported)
        if "::" in path
    }

    def defining_file(item: Module) -> Module:
        for length in range(len(item), 0, -1):
            if item[:length] in files:
                return item[:length]
            if item[:length] in aliases:
                return defining_file(aliases[item[:length]] + item[length:])
        return ()

    imports: dict[Module, set[Module]] = {}
    for module, code in codes.items():
        paths = [*uses(code, ""), *re.findall(r"\b(?:crate|super)(?:::\w+)+(?![\w:])", code)]
        # What a file passes on counts only if the file also uses it.
        passed_on = uses(code, exported)
        paths += [path for path in passed_on if len(re.findall(rf"\b{path.split('::')[-1]}\b", code)) > 1]
        children = {child[-1] for child in files if child and child[:-1] == module}
        paths += [name for name in children if re.search(rf"^(?!pub).*(?<![\w:]){name}::", code, re.MULTILINE)]
        own = [path for path in paths if path.split("::")[0] in ("crate", "self", "super", *children)]
        imports[module] = {defining_file(absolute(path, module)) for path in own} - {module, ()}

    folders: dict[Module, set[Module]] = {}
    for module, others in imports.items():
        folders.setdefault(module[:1], set()).update({other[:1] for other in others} - {module[:1]})

    status = 0
    for graph in (imports, folders):
        while True:
            try:
                graphlib.TopologicalSorter(graph).prepare()
                break
            except graphlib.CycleError as error:
                circle: list[Module] = error.args[1]
                print("imports in a circle:", " <- ".join("::".join(module) for module in circle))
                graph[circle[1]].discard(circle[0])
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
