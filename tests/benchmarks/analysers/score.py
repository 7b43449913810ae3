"""Scores `palace symbol` against a compiler's own references, on one application.

    python tests/benchmarks/analysers/score.py csharp CHECKOUT --tool DOTNET_ROOT
    python tests/benchmarks/analysers/score.py rust CHECKOUT --tool RUST_ANALYZER --library RUST_SRC/library
    python tests/benchmarks/analysers/score.py c CHECKOUT          # needs the `libclang` package

The analysers get no third-party libraries, so a line whose name they cannot resolve counts neither way. Nor
does a prototype, or a call of the method that a definition overrides. Scores are means over a seeded sample
of the definitions that have uses. One that `palace` does not know has a recall of 0. For C, only `src/` is
compiled. The analyser's output is kept in CHECKOUT.references.json, so that it runs only once.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean
from urllib.parse import unquote, urlparse

from palace_core import NotFoundError, Palace

KEEP_GOING = 0x200  # libclang's option to parse on after a missing header
CLANG_REFERENCES = ("DECL_REF_EXPR", "MEMBER_REF_EXPR", "MEMBER_REF", "TYPE_REF", "MACRO_INSTANTIATION")

# Each analyser yields (path, line, name, definition's path, definition's line). The definition's path is ""
# for a local variable or a library's name.


def roslyn(root, args):
    dotnet = Path(args.tool)
    compiler = next(dotnet.glob("sdk/*/Roslyn/bincore"))
    libraries = [str(path) for path in dotnet.glob("packs/Microsoft.*.App.Ref/*/ref/*/*.dll")]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "References.dll")
        roslyn_parts = list(compiler.glob("Microsoft.CodeAnalysis*.dll"))
        for part in roslyn_parts:
            Path(folder, part.name).symlink_to(part)
        program.with_suffix(".runtimeconfig.json").symlink_to(compiler / "csc.runtimeconfig.json")
        references = [f"-r:{path}" for path in (*libraries, *roslyn_parts)]
        source = Path(__file__).with_name("References.cs")
        run(dotnet / "dotnet", compiler / "csc.dll", "-nologo", f"-out:{program}", source, *references)
        return list(map(json.loads, run(dotnet / "dotnet", program, root, *libraries).splitlines()))


def rust_crates(root):
    """Return the workspace's crates as `rust-project.json` lists them, without those from a registry."""
    command = ("cargo", "metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path")
    packages = json.loads(run(*command, root / "Cargo.toml"))["packages"]
    targets = [(package, target) for package in packages for target in package["targets"]]
    libraries = {
        package["name"]: {"crate": number, "name": target["name"]}
        for number, (package, target) in enumerate(targets)
        if "lib" in target["kind"]
    }
    for package, target in targets:
        needed = {dependency["name"] for dependency in package["dependencies"]}
        if "lib" not in target["kind"]:
            needed.add(package["name"])
        yield {
            "display_name": target["name"],  # without it, no item gets a moniker
            "root_module": target["src_path"],
            "edition": target["edition"],
            "deps": [libraries[name] for name in sorted(needed & libraries.keys())],
            "cfg": ["unix", "test"],
        }


def rust_analyzer(root, args):
    project = root / "rust-project.json"
    project.write_text(json.dumps({"sysroot_src": args.library, "crates": list(rust_crates(root))}))
    try:
        items = list(map(json.loads, run(args.tool, "lsif", project).splitlines()))
    finally:
        project.unlink()
    by_id, edges = {item["id"]: item for item in items}, defaultdict(lambda: defaultdict(list))
    for item in items:
        if item["type"] == "edge":
            edges[item["label"]][item["outV"]] += item.get("inVs") or [item["inV"]]
    places = {}
    for document, ranges in edges["contains"].items():
        path = Path(unquote(urlparse(by_id[document].get("uri", "")).path))
        if path.is_relative_to(root):
            lines = lines_of(path)
            for span in map(by_id.get, ranges):
                line = span["start"]["line"]
                name = lines[line][span["start"]["character"] : span["end"]["character"]]
                places[span["id"]] = (str(path.relative_to(root)), line + 1, name)
    for span, place in places.items():
        groups = edges["next"][span]
        results = [result for group in groups for result in edges["textDocument/definition"][group]]
        targets = [target for result in results for target in edges["item"][result]]
        if not targets or span in targets or not place[2].isidentifier():
            continue
        definition = places.get(targets[0], ("", 0, ""))
        is_item = any(edges["moniker"][group] for group in groups)
        if is_item and definition[2] == place[2]:
            yield *place, *definition[:2]
        elif not (is_item and definition[0]):  # `Self`, an alias or a file's module counts neither way
            yield *place, "", 0


def libclang(root, args):
    from clang.cindex import CursorKind, Index, TranslationUnit

    @cache
    def path_in_checkout(name):
        path = Path(name).resolve()
        return str(path.relative_to(root)) if path.is_relative_to(root) else ""

    def place(cursor):
        location = cursor.location
        return path_in_checkout(location.file.name) if location.file else "", location.line

    def is_local(cursor):
        while cursor := cursor.semantic_parent:
            if cursor.kind == CursorKind.FUNCTION_DECL:
                return True
        return False

    flags = [f"-I{root}", f"-I{root}/src", f"-I{root}/include"]
    flags.append(f"-I{run('cc', '-print-file-name=include').strip()}")
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | KEEP_GOING
    definitions, references = {}, set()
    for source in sorted(root.glob("src/**/*.c")):
        unit = Index.create().parse(source, flags, options=options)
        for top in (cursor for cursor in unit.cursor.get_children() if place(cursor)[0]):
            for cursor in top.walk_preorder():
                kind = cursor.kind
                if kind == CursorKind.MACRO_DEFINITION or kind.is_declaration():
                    is_definition = kind == CursorKind.MACRO_DEFINITION or cursor.is_definition()
                    if is_definition and kind != CursorKind.PARM_DECL and not is_local(cursor):
                        definitions.setdefault(cursor.get_usr(), place(cursor))
                elif kind.name in CLANG_REFERENCES and (target := cursor.referenced) is not None:
                    references.add((*place(cursor), target.spelling, target.get_usr()))
    for path, line, name, symbol in references:
        # What a macro expands to is not written on the line that uses the macro.
        if path and name and re.search(rf"\b{re.escape(name)}\b", lines_of(root / path)[line - 1]):
            yield path, line, name, *definitions.get(symbol, ("", 0))


@cache
def lines_of(path):
    return path.read_text(encoding="utf-8", errors="replace").split("\n")


def run(*command):
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def find_uses(palace, path, line, name):
    """Return the certainty of each line that uses a definition, and the methods that it overrides.

    Return None if `palace` has no symbol for the definition.
    """
    for location in (f"{path}:{line}", f"{path}::{name}"):  # a line may define several names
        try:
            report = palace.symbol(location, refresh=False, reasons=False)
        except NotFoundError:
            continue
        symbols = [found.symbol for found in report.definitions]
        if any(symbol.name == name and symbol.line_start <= line <= symbol.line_end for symbol in symbols):
            found = {(use.path, use.line): use.certainty for use in report.uses + report.test_uses}
            return found, {(use.path, use.line) for use in report.overrides}
    return None


def score(palace, rows, args):
    uses, meanings = defaultdict(set), defaultdict(set)
    for path, line, name, *definition in rows:
        meanings[path, line, name].add(tuple(definition))
        if definition[0] and (path, line) != tuple(definition):
            uses[*definition, name].add((path, line))
    sample = random.Random(0).sample(sorted(uses), len(uses))[args.skip :][: args.sample]
    precisions, recalls, counts, unknown = [], [], Counter(), 0
    for path, line, name in sorted(sample):
        answer = find_uses(palace, path, line, name)
        found, overridden = answer or ({}, set())
        unknown += answer is None
        wanted = uses[path, line, name]
        right = wanted & found.keys()
        wrong = {at for at in found.keys() - wanted if meanings[*at, name] - overridden - {(path, line)}}
        if right or wrong:
            precisions.append(len(right) / len(right | wrong))
        recalls.append(len(right) / len(wanted))
        counts.update(f"right_{found[at]}" for at in right)
        counts.update(f"wrong_{found[at]}" for at in wrong)
        counts["unscored"] += len(found) - len(right | wrong)
        if args.misses and not answer:
            print(f"{path}:{line} {name}: no such symbol")
        for label, lines in (("wrong", wrong), ("missed", wanted - right)):
            if lines and answer and args.misses:
                print(f"{path}:{line} {name}: {len(lines)} {label}, of {len(wanted)} uses")
                for at in sorted(lines)[:2]:
                    text = lines_of(args.checkout / at[0])[at[1] - 1].strip()
                    print(f"    {at[0]}:{at[1]} {found.get(at, '')} {text[:120]}")
    print(f"precision={mean(precisions or [0]):.3f} recall={mean(recalls):.3f}", end=" ")
    print(f"definitions={len(sample)} of {len(uses)} unknown={unknown}")
    print("lines:", *(f"{label}={count}" for label, count in sorted(counts.items())))


def main():
    analysers = {"csharp": roslyn, "rust": rust_analyzer, "c": libclang}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language", choices=analysers)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--tool", help="the .NET root, or the rust-analyzer program")
    parser.add_argument("--library", help="the source of Rust's standard library")
    parser.add_argument("--sample", type=int, default=100, help="how many definitions to score")
    parser.add_argument("--skip", type=int, default=0, help="how many to pass over, for a second sample")
    parser.add_argument("--misses", action="store_true", help="print the wrong and the missed lines")
    args = parser.parse_args()
    root = args.checkout.resolve()
    kept = root.with_name(f"{root.name}.references.json")
    if not kept.exists():
        kept.write_text(json.dumps(list(analysers[args.language](root, args))))
    with Palace.open(root) as palace:
        palace.scan()
        score(palace, json.loads(kept.read_text()), args)


if __name__ == "__main__":
    main()
