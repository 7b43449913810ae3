"""The files that applications are made of: what they define, and that reformatting it is no change."""

# ruff: noqa: E501
import json

import pytest

from palace_core.syntax.definitions import extract
from palace_core.syntax.excerpts import excerpts
from palace_core.syntax.fingerprint import fingerprint
from palace_core.syntax.languages import language_of


def names(path, text):
    return [one.qualified for one in extract(language_of(path, text), text)]


def print_of(path, text, name):
    language = language_of(path, text)
    return fingerprint(language, excerpts(language, text, name)[0][2])


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("Cart.vue", '<script setup lang="ts">\nfunction emptyCart() {}\n</script>', ["emptyCart"]),
        ("Cart.vue", "<script>\nexport default { methods: { emptyCart() {} } }\n</script>", ["emptyCart"]),
        (
            "books.ts",
            "export const books = router({ listOverdue: procedure.query(async () => {}) })",
            ["books", "books.listOverdue"],
        ),
        (
            "basket.ts",
            "export const useBasket = create((set) => ({ addFruit: (name) => {} }))",
            ["useBasket", "useBasket.addFruit"],
        ),
        ("pets.js", "exports.adoptPet = catchErrors(async (req, res) => {})", ["adoptPet"]),
        ("routes.js", "app.get('/pets/:id', async (req, res) => {})", ["GET /pets/:id"]),
        (
            "io.js",
            "io.on('open', (socket) => { socket.on('login', () => {}) })",
            ["ON open", "ON open.ON login"],
        ),
        ("auth.ts", "export const { signIn, signOut } = makeAuth()", ["signIn", "signOut"]),
        ("a.test.ts", "describe('basket', () => { it('adds', () => {}) })", ["basket", "basket.adds"]),
        ("pick.js", "/** @flow */ export default function first<T>(all: Array<T>): ?T {}", ["first"]),
        ("state.rs", "pub enum Door { Ajar, Bolted }", ["Door", "Door.Ajar", "Door.Bolted"]),
        (
            "devices.cpp",
            "namespace audio { void start() {} }\nnamespace video { void start() {} }",
            ["audio.start", "video.start"],
        ),
        (
            "disc.h",
            "struct Disc final : Shape { double area() const override { return 1; } };",
            ["Disc", "Disc.area"],
        ),
        ("a.cc", "namespace audio { void audio::Deck::start() {} }", ["audio.Deck.start"]),
        ("plane.cppm", "export module plane;\nexport int edge(int side) { return 4 * side; }", ["edge"]),
        (
            "Kennel.h",
            "@interface Kennel : NSObject\n- (void)admitDog:(NSString *)dogName;\n@end",
            ["Kennel", "Kennel.admitDog"],
        ),
        ("heat.dart", "extension type Celsius(double degrees) {}", ["Celsius"]),
        ("T.kt", "class Ticket { companion object { fun blank() = Ticket() } }", ["Ticket", "Ticket.blank"]),
        ("library.module", "<?php function library_cron() {}", ["library_cron"]),
        ("bin/rotate", "#!/usr/bin/env -S uv run --script\ndef rotate_logs(): pass", ["rotate_logs"]),
        ("Dockerfile.dev", "FROM node AS tools\n", ["tools"]),
        ("Api.cs", 'app.MapGet("/pets", () => 1).RequireAuthorization();', ["GET /pets"]),
        ("web.php", "<?php\nRoute::post('/pets', function () {});", ["POST /pets"]),
        ("app.rb", "get '/pets' do\nend", ["GET /pets"]),
        ("Api.kt", 'fun Route.pets() {\n  get("/pets") { reply() }\n}', ["pets", "pets.GET /pets"]),
        ("Api.java", 'class A { void f() { app.get("/p", c -> c.go()); } }', ["A", "A.f", "A.f.GET /p"]),
        ("pet_spec.rb", "RSpec.describe Pet do\n  it 'barks' do\n  end\nend", ["Pet", "Pet.barks"]),
        ("pet_test.exs", 'describe "pet" do\n  test "barks" do\n  end\nend', ["pet", "pet.barks"]),
        ("pet_test.dart", "void main() { test('barks', () {}); }", ["main", "main.barks"]),
    ],
)
def test_what_a_file_defines(path, text, expected):
    assert names(path, text) == expected


# A file, one of its symbols, the file as it was, reformatted, and with a change of behaviour in that symbol.
VERSIONS = [
    ("a.rs", "D.B", "enum D { A, B(u8) }", "enum D {\n  A,\n  B(u8),\n  C,\n}", "enum D { A, B(i8) }"),
    ("a.rs", "S.b", "struct S { b: u8 }", "struct S {\n  b: u8, // why\n}", "struct S { b: i8 }"),
    ("a.go", "S.b", "type S struct { b int }", "type S struct {\n\tb   int\n}", "type S struct { b uint }"),
    ("a.c", "d.B", "enum d { A, B = 2 };", "enum d {\n A,\n B=2,\n};", "enum d { A, B = 3 };"),
    ("A.java", "D.B", "enum D { A, B(1) }", "enum D {\n  A,\n  B(1);\n}", "enum D { A, B(2) }"),
    ("A.java", "A.b", "class A { int b=1; }", "class A {\n  int b = 1;\n}", "class A { int b=2; }"),
    ("A.cs", "N.D.B", "namespace N; enum D { B=1 }", "namespace N;\nenum D {\n B = 1,\n}", "namespace N; enum D { B=2 }"),
    ("A.kt", "D.B", "enum class D { A, B(1) }", "enum class D {\n  A,\n  B(1),\n}", "enum class D { A, B(2) }"),
    ("A.kt", "P.x", "class P(val x: Int)", "class P(\n  val x: Int,\n)", "class P(var x: Int)"),
    ("a.ts", "D.B", "enum D { A, B='b' }", 'enum D {\n  A,\n  B = "b",\n}', "enum D { A, B='c' }"),
    ("a.js", "GET /p", "a.get('/p', r => {f(1)})", 'a.get("/p", (r) => {\n\n  f(1);\n});', "a.get('/p', r => {f(2)})"),
    ("a.js", "r.go", "const r = { go: () => f(1) }", "const r = {\n  go: () => f(1),\n};", "const r = { go: () => f(2) }"),
    ("a.vue", "go", "<script>function go(){f(1)}</script>", "<script>\nfunction go() {\n  f(1);\n}\n</script>", "<script>function go(){f(2)}</script>"),
    ("a.sql", "q", "-- name: q\nselect a from t where b=1;", "-- name: q\nSELECT a -- why\n  FROM t\n WHERE b = 1", "-- name: q\nselect a from t where b=1\n\nor true;"),
    ("a.sql", "t.b", "create table t (a int, b text);", "CREATE TABLE t (\n a INT,\n b TEXT,\n c INT\n);", "create table t (a int, b text not null);"),
    ("a.sql", "f", "create function f() returns int as $$ select 1 $$ language sql;", "CREATE FUNCTION f() RETURNS int AS $$\n  SELECT 1\n$$ LANGUAGE sql;", "create function f() returns int as $$ select 2 $$ language sql;"),
    ("a.proto", "M", "message M { int32 a=1; }", "message M {\n  // why\n  int32 a = 1;\n}", "message M { int32 a=2; }"),
    ("a.graphql", "T.a", "type T { a(b: Int, c: ID): Int }", "type T {\n  a(\n b: Int\n c: ID\n): Int\n}", "type T { a(b: Int!, c: ID): Int }"),
    ("a.prisma", "M", "model M {\n id Int @id\n}", "model M {\n  id   Int   @id // why\n}", "model M {\n id Int? @id\n}"),
    ("a.tf", "f.n", 'resource "f" "n" {\n a="x"\n}', 'resource "f" "n" {\n  # why\n\n  a   = "x"\n}', 'resource "f" "n" {\n a="x "\n}'),
    ("Dockerfile", "b", "from a as b\nRUN x && y\n", "FROM a AS b\n\n# why\nRUN x && \\\n    y\n", "from a as b\nRUN x\nRUN y\n"),
    ("Makefile", "b", "b: c  d\n\tx  y\n", "b : c d # why\n\tx \\\n\t  y\n", "b: c  d\n\tx  y\n\n\tz\n"),
    ("a.yml", "s.w", "s:\n  w:\n    i: 'n'\n    p: [a]\n", 's:\n    w: # why\n        i: "n"\n\n        p:\n        - a\n', "s:\n  w:\n    i: 'n'\n    p: [a]\n\n    u: root\n"),
    ("a.yml", "s.w", "s:\n  w: |\n    a\n", "s:\n    w: |\n        a\n", "s:\n  w: |\n    a\n    # b\n"),
    ("a.yml", "a", "a: 'on'\n", 'a:   "on"\n', "a: on\n"),
    ("a.toml", "t", "[t]\na=['x']\n", '[t] # why\na = [\n  "x",\n]\n', "[t]\na=['x']\n\nb=1\n"),
    ("a.json", "s.b", '{"s": {"b": "x", "c": 1}}', '{\n "s": {\n  "c": 2,\n  "b": "x"\n }\n}', '{"s": {"b": "y"}}'),
    ("a.m", "K.go", "@implementation K\n-(void)go{[a b];}\n@end", "@implementation K\n- (void)go {\n  [a b];\n}\n@end", "@implementation K\n-(void)go{[a c];}\n@end"),
    ("a.ps1", "Go", "function Go { Stop-It  -Force:$a }", "function Go {\n  # why\n  Stop-It -Force:$a\n}", "function Go { Stop-It -Force $a }"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "name", "before", "reformatted", "changed"), VERSIONS)
def test_only_a_change_of_behaviour_changes_a_symbol(path, name, before, reformatted, changed):
    assert print_of(path, reformatted, name) == print_of(path, before, name) != print_of(path, changed, name)


def test_a_table_of_data_has_few_symbols_but_any_key_can_be_found():
    text = json.dumps({"scripts": {"test": "x"}, "words": {f"w{n}": n for n in range(3000)}}, indent=1)
    assert names("a.json", text) == ["scripts", "scripts.test", "words"]
    assert excerpts("json", text, "words.w7")[0][2].strip() == '"w7": 7,'


def test_a_name_without_its_namespace_still_finds_its_code():
    text = "namespace Shop {\nclass Store {\n  void Go() {}\n}\n}"
    assert excerpts("csharp", text, "Store.Go") == [(3, 3, "  void Go() {}")]
    assert excerpts("csharp", text, "Go") == []
