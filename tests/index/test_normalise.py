import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from palace_core.syntax.definitions import extract
from palace_core.syntax.fingerprint import fingerprint
from palace_core.syntax.languages import LANGUAGES, PARSED

SAMPLES = Path(__file__).parent / "samples"

NAMES = ("refresh", "refresh!", "store_refresh", "main", "connect")
NAMES += ("reader", "loan", "overdue", "shared", "get-dog", "services", "owner", "title", "dist")
# These are tried in test_symbols_in_applications.py.
ELSEWHERE = {"docker", "graphql", "json", "make", "objective-c", "powershell", "prisma", "protobuf", "sql"}
ELSEWHERE |= {"terraform", "toml", "yaml"}

SAME = {
    "vue": [("  save(a: A) { put('a', a) },", 'save(a: A) {\n  put("a", a);\n}')],
    "python": [
        ("    def f(self, a):\n        return a", "def f(\n  self,\n  a,\n):  # why\r\n  return (a)\r\n"),
        ("x = 'a\"b'", 'x = "a\\"b"'),
        ("x = ('a'\n 'b')", 'x = "ab"'),
        ("x = U'a', 0XFF, 1E5, F'{a}'", 'x = "a", 0xff, 1e5, f"{a}"'),
        ('def f():\n    """One.\n\n    Two."""\n    g()', 'def f():\n  """Other."""\n  g()'),
        ("class A(): a = 1; b = 2", "class A:\n    a = 1\n    b = 2"),
        ("del (a, b)", "del a, b"),
        ("with a as b, c as d: pass", "with (\n    a as b,\n    c as d,\n):\n    pass"),
        ("def f[T](a: T):\n    return g('a')", 'def f[T](\n    a: T,\n):\n    return g("a")'),
    ],
    "javascript": [
        ("const f = (x) => { g('a'); };", 'const f = x => {\n  g("a") // why\n}'),
        ("f = async (x) => 1", "f = async (\n  x,\n) => 1"),
        ("  .use(function f(x) { g('a'); })", '.use(function f(x) {\n  g("a")\n})'),
        ("  async function f() { g('a'); },", 'async function f() {\n  g("a")\n}'),
        ("x = {'a': 1.50, b: [0XF,],}", "x = { a: 1.5, b: [0xf] };"),
        ("x = (a * b) + (c ? d : e)", "x = a * b + (c ? d : e)"),
        ("x = a && (b && c)", "x = a && b && c"),
        ("x = new Store", "x = new Store()"),
        ("f();\n[a].map(g);", "f()\n;[a].map(g)"),
        ("  get(a) { return a },", "get(a) {\n  return a;\n}"),
        ("  static get(a) { return a }", "static get(a) {\n  return (\n    a\n  );\n}"),
        ("x = `a ${b+c}`", "x = `a ${b + c}`"),
        ("x = <p a='b'>one two <b>c</b></p>", 'x = (\n<p a="b">\n  one\n  two{" "}\n  <b>c</b>\n</p>\n)'),
    ],
    "typescript": [
        ("type A = B | C | D", "type A =\n  | B\n  | C\n  | D;"),
        ("interface A { a: 1, 'b': 2 }", "interface A {\n  a: 1;\n  b: 2;\n}"),
        ("  evict: (key: string) => void;", "  evict: (\n    key: string,\n  ) => void"),
        ("  private f(a: A): B { return (x) => x }", "private f(a: A): B {\n  return x => x;\n}"),
    ],
    "tsx": [("const f = <T,>(a: T) => <b>{a}</b>", "const f = <T,>(a: T) => (\n  <b>\n    {a}\n  </b>\n);")],
    "go": [
        (
            "func f() (error) { if (a) { g(1,2); }; return nil }",
            "func f() error {\n\tif a {\n\t\tg(\n1, 2,\n)\n\t}\n\treturn nil\n}",
        ),
        ("\tLow Level = 0XF // why", "\tLow   Level = 0xF"),
    ],
    "rust": [
        (
            "fn f() { match a { | A => { g() } B => h(), } }",
            "fn f() {\n match a {\n A => g(),\n B => h()\n }\n}",
        ),
        ("fn f<T>(a: T) where T: X { g(|x| { x }) }", "fn f<T>(\n a: T,\n)\nwhere\n T: X,\n{\n g(|x| x)\n}"),
        ("fn f() { if (a) { return } m!(a, b); }", "fn f() { if a { return; } m!(\na,\nb,\n); }"),
    ],
    "c": [
        (
            'int f(void){return g("ab",0XF);}',
            'int\nf (void)\n{\n  /* why */\n  return g ("a"\n "b", 0xf);\n}',
        ),
        ("#define F(x) x + 1", "#define F(x) \\\n  x + 1"),
        ("int a[] = {1, 2};", "int a[] = {\n  1,\n  2,\n};"),
    ],
    "cpp": [("A<B<int> > &f() GUARDED(m);", "A<B<int>>& f()\n    GUARDED(m);")],
    "java": [("  Store(int a) { this.a = a; }", "Store(int a)\n{\n  // why\n  this.a = a;\n}")],
    "csharp": [("  public int F() { return (1); }", "public int F()\n{\n  /// why\n  return 1;\n}")],
    "kotlin": [("  fun f(a: Int) { g(a); h() }", "fun f(\n  a: Int,\n) {\n  g(a) // why\n  h()\n}")],
    "scala": [("  def f(a: Int) = { g(a); h() }", "def f(\n  a: Int\n) = {\n  g(a) // why\n  h()\n}")],
    "swift": [("  func f(a: Int) { g([a]); h() }", "func f(\n  a: Int\n) {\n  g([a,]) // why\n  h()\n}")],
    "ruby": [("  def f(a); g('x', [a]); end", 'def f(a)\n  # why\n  g("x", [a,])\nend')],
    "php": [("  public function f($a) { return ['x']; }", 'public function f($a)\n{\n  return ["x",];\n}')],
    "dart": [("  int f(a) { return g('x'); }", 'int f(\n  a,\n) {\n  return g(\n"x",\n); // why\n}')],
    "elixir": [('  @doc "One."\n  def f(a), do: g(a,1)', '@doc "Other."\ndef f(a),\n  do: g(a, 1) # why')],
    "lua": [("function M.f(a) g('x', {a}); end", 'function M.f(a)\n  g("x", { a, }) -- why\nend')],
    "haskell": [("f a = g a [1,2]", "f a =\n  g a [1, 2] -- why")],
    "zig": [("pub fn f(a: u8) void { g(a); }", "pub fn f(\n    a: u8,\n) void {\n    g(a); // why\n}")],
    "bash": [("f() { if a; then b 'x'; fi; }", 'f() {\n  if a\n  then\n    b   "x" # why\n  fi\n}')],
    "json": [('{"a": [1, 2]}', '{\n  "a": [\n    1,\n    2\n  ]\n}')],
    "markdown": [("It's here.  \r\n\r\n\r\nNext\n", "It's here.\n\nNext")],
}

DIFFERENT = {
    "vue": [("save() { put(1) }", "save() { put(2) }"), ("<pre>a\n b</pre>", "<pre>a b</pre>")],
    "python": [
        ("with lock:\n    a()\n    b()", "with lock:\n    a()\nb()"),
        ("    a()\n    b()", "    a()\nb()"),
        ("        a()\n    b()", "        a()\n        b()"),
        ("x = (a,)", "x = (a)"),
        ("a[x,]", "a[x]"),
        ("(a + b) * c", "a + b * c"),
        ("x = 1", "x = 1.0"),
        ("x = 1", "x = True"),
        ("x = 'a'", "x = b'a'"),
        ("x = '{a}'", "x = f'{a}'"),
        ("x = f'{a=}'", "x = f'{a = }'"),
        ("x = '\\n'", "x = r'\\n'"),
        ("x = ['a' 'b']", "x = ['a', 'b']"),
        ('  x = """\n  a"""', '    x = """\n    a"""'),
        ("x = '# a'", "x = '# b'"),
        ("# one remark", "# another"),
        ("#!/bin/python2\nx = 1", "#!/bin/python3\nx = 1"),
        ("def f[T](a):\n    return a[x,]", "def f[T](a):\n    return a[x]"),
        ("def f[T](a):\n    return (x,)", "def f[T](a):\n    return (x)"),
        ("def f[T](a):\n    if a:\n        b\n        c", "def f[T](a):\n    if a:\n        b\n    c"),
    ],
    "javascript": [
        ("function f() { return a }", "function f() { return\na }"),
        ("function* f() { yield a }", "function* f() { yield\na }"),
        ("function f() { return /* */ a }", "function f() { return /*\n*/ a }"),
        ("a;\n(b)", "a\n(b)"),
        ("a\n++b", "a++\nb"),
        ("if (a); b()", "if (a) b()"),
        ("for (;a;) {}", "for (a;;) {}"),
        ("x = [a,,]", "x = [a,]"),
        ("x = [,]", "x = []"),
        ("(a?.b).c", "a?.b.c"),
        ("(a?.b)()", "a?.b()"),
        ("new (a())()", "new a()()"),
        ("x = new a().b", "x = new a.b"),
        ("f((a, b))", "f(a, b)"),
        ("function f() {}\n/a /g", "function f() {}\n/a/g"),
        ("f = async x => 1", "f = async\nx => 1"),
        (".use(function f() {})", "?.use(function f() {})"),
        ("x = a - (b - c)", "x = a - b - c"),
        ("x = (a || b) && c", "x = a || b && c"),
        ("x = () => ({})", "x = () => {}"),
        ("x = `a ${b}`", "x = `a  ${b}`"),
        ("x = /a b/", "x = /a  b/"),
        ("x = '\\\\'", "x = '\\''"),
        ("x = 010", "x = 10"),
        ("x = 1n", "x = 1"),
        ("x = {'a': 1}", "x = {[a]: 1}"),
        ("x = 'a'", "x = a"),
        ("x = <p><a/> <b/></p>", "x = <p><a/>\n<b/></p>"),
        ("x = <p>a {b}</p>", "x = <p>a{b}</p>"),
        ("x = /* @__PURE__ */ f()", "x = f()"),
        ("import(/* webpackChunkName: 'a' */ x)", "import(/* webpackChunkName: 'b' */ x)"),
        ("class A { get; a() {} }", "class A { get a() {} }"),
        ("class A { static; a() {} }", "class A { static a() {} }"),
    ],
    "typescript": [
        ("type A = (B | C)[]", "type A = B | C[]"),
        ("type A = (() => B) | C", "type A = () => B | C"),
        ("type A = (keyof B)[]", "type A = keyof B[]"),
        ("type A = readonly (B[] | C)", "type A = readonly B[] | C"),
        ("type A = (new () => B) | C", "type A = new () => B | C"),
        ("x = (a - b)<T>(c)", "x = a - b<T>(c)"),
        ("x = (a || b!) * c", "x = a || b! * c"),
        ("x = (a ?? b) as T", "x = a ?? b as T"),
        ("type A = `a ${B}`", "type A = `a${B}`"),
        ("x = (a as B) < c", "x = a as B<c>"),
        ("// @ts-expect-error\nf()", "f()"),
    ],
    "go": [
        ("//go:noinline\nfunc f() {}", "func f() {}"),
        ("func Example() {\n\t// Output:\n\t// a\n}", "func Example() {\n\t// Output:\n\t// b\n}"),
        ("func f() { return\ng() }", "func f() { return g() }"),
        ("func f() { a\n<-b }", "func f() { a <- b }"),
        ("func f() { (*a).b() }", "func f() { *a.b() }"),
        ("func f() { x = (*T)(a) }", "func f() { x = *T(a) }"),
        ("var c chan (<-chan int)", "var c chan<- chan int"),
        ("func f() { for ; a; {} }", "func f() { for a; ; {} }"),
        ("var a = 'x'", 'var a = "x"'),
        ("var a = `x\n y`", "var a = `x\ny`"),
        ("type A struct { B; C }", "type A struct { B C }"),
    ],
    "rust": [
        ("fn f() { g() }", "fn f() { g(); }"),
        ("fn f() { (a,) }", "fn f() { (a) }"),
        ("fn f(a: (A,)) {}", "fn f(a: (A)) {}"),
        ("fn f() { let (a,) = b; }", "fn f() { let (a) = b; }"),
        ("fn f() { m!((a,)) }", "fn f() { m!((a)) }"),
        ("fn f() { m!(return (a,)) }", "fn f() { m!(return (a)) }"),
        ("fn f() { m!(a && b) }", "fn f() { m!(a & &b) }"),
        ("fn f() { (a.b)() }", "fn f() { a.b() }"),
        ("fn f() { g(|| { h(); }) }", "fn f() { g(|| h()) }"),
        ("fn f() { g(|| { a }.b) }", "fn f() { g(|| { a.b }) ; }"),
        ("macro_rules! m { ($a:expr,) => {} }", "macro_rules! m { ($a:expr) => {} }"),
        ('const A: &str = r" a";', 'const A: &str = r"a";'),
    ],
    "c": [
        ("#define F(x) x", "#define F (x) x"),
        ("#define A 1\nb", "#define A 1 b"),
        ("x = a - -b;", "x = a-- b;"),
        ("x = a + ++b;", "x = a++ + b;"),
        ('s = "\\x1" "2";', 's = "\\x12";'),
        ('s = {"a" "b"};', 's = {"a", "b"};'),
        ('s = "/* a */";', 's = "/* b */";'),
        ("// a \\\nb();\nc();", "// a\nb();\nc();"),
        ("x = F((a, b));", "x = F(a, b);"),
        ("x = F(a,);", "x = F(a);"),
        ("x = CAT(0XA);", "x = CAT(0XB);"),
    ],
    "cpp": [('s = R"(a  b)";', 's = R"(a b)";'), ("decltype((a)) b;", "decltype(a) b;")],
    "java": [
        ("void f() { if (a); b(); }", "void f() { if (a) b(); }"),
        ('String s = """\n a\n  b""";', 'String s = """\n a\n b""";'),
        ("int x = (a + b) * c;", "int x = a + b * c;"),
        ("char c = ' ';", "char c = '\t';"),
    ],
    "csharp": [
        ("int[,] a;", "int[] a;"),
        ('string s = $"{a} b";', 'string s = $"{a}b";'),
        ("void F() {\n#if A\nB();\n#endif\nC(); }", "void F() {\n#if A\nB();\nC();\n#endif\n}"),
        ("void F() { x = (a?.b).c; }", "void F() { x = a?.b.c; }"),
    ],
    "kotlin": [
        ("fun f(a: A?) {}", "fun f(a: A) {}"),
        ("fun f() { a\n-b }", "fun f() { a -b }"),
        ("fun f() { return\ng() }", "fun f() { return g() }"),
        ("fun f() { a\n(b) }", "fun f() { a(b) }"),
        ("fun f() { a(); { b } }", "fun f() { a()\n{ b } }"),
        ("fun f() { if (a); b() }", "fun f() { if (a) b() }"),
        ("fun f() { while (a); b() }", "fun f() { while (a)\nb() }"),
        ("fun f() { return@a b }", "fun f() { return@a\nb }"),
        ('val s = "$a b"', 'val s = "$a  b"'),
    ],
    "scala": [
        ("def f =\n  if a then\n    b\n    c\n  d", "def f =\n  if a then\n    b\n  c\n  d"),
        ("def f =\n  while a do\n    b()\n    c()", "def f =\n  while a do\n    b()\n  c()"),
        ("def f = { a\n-b }", "def f = { a -b }"),
        ("def f = { a b c }", "def f = { a\nb\nc }"),
        ("def f = { a; { b } }", "def f = { a\n{ b } }"),
        ("def f = { a\n\n{ b } }", "def f = { a\n{ b } }"),
        ("def f = g((a, b))", "def f = g(a, b)"),
    ],
    "swift": [
        ("func f() { a\n(b) }", "func f() { a(b) }"),
        ("func f() { return; g() }", "func f() { return\ng() }"),
        ("func f() { a!.b }", "func f() { a?.b }"),
        ("func f() { a; .b }", "func f() { a\n.b }"),
        ("func f() { a\n-b }", "func f() { a\n- b }"),
        ("func f() { try? a() }", "func f() { try! a() }"),
    ],
    "ruby": [
        ("x = '#{a}'", 'x = "#{a}"'),
        ("x = '\\n'", 'x = "\\n"'),
        ("f [1]", "f[1]"),
        ("f -1", "f - 1"),
        ("f (a) + b", "f(a) + b"),
        ("a, = b", "a = b"),
        ("f { |a,| a }", "f { |a| a }"),
        ("f a\nb", "f a b"),
        ("a if b", "a\nif b\nend"),
        ("x = <<A\n  a\nA", "x = <<A\n a\nA"),
        ("x = <<A\n# a\nA", "x = <<A\n# b\nA"),
        ("x = %w[a b]", "x = %w[ab]"),
        ("# frozen_string_literal: true\nx = 1", "x = 1"),
    ],
    "php": [
        ("$x = '$a';", '$x = "$a";'),
        ("($a->b)();", "$a->b();"),
        ("$x = <<<A\n  a\nA;", "$x = <<<A\n a\nA;"),
        ("[, $a] = $b;", "[$a] = $b;"),
        ("/** @Route('/a') */\nfunction f() {}", "/** @Route('/b') */\nfunction f() {}"),
        ("<?php f() ?> a", "<?php f() ?>a"),
        ("<?php f() ?>a <?php g();", "<?php f() ?>a<?php g();"),
    ],
    "dart": [("var a = (1,);", "var a = (1);"), ("var a = r'\\n';", "var a = '\\n';"), ("A? a;", "A a;")],
    "elixir": [
        ("x = 'a'", 'x = "a"'),
        ("f -1", "f - 1"),
        ("a\n-b", "a - b"),
        ("f (a) + b", "f(a) + b"),
        ("x = ~r/a b/", "x = ~r/a  b/"),
        ('x = :"a b"', 'x = :"a  b"'),
        ('x = ["a b": 1]', 'x = ["a  b": 1]'),
    ],
    "lua": [
        ("return (f())", "return f()"),
        ("g((f()))", "g(f())"),
        ("a = b; (c)()", "a = b\n(c)()"),
        ("x = [[ a]]", "x = [[a]]"),
    ],
    "haskell": [
        ("f = do\n  when a $ do\n    b\n    c", "f = do\n  when a $ do\n    b\n  c"),
        ("f = do\n  a\n  b", "f = do\n  a\n   b"),
        ("f = (a,b,)", "f = (a,b)"),
        ("f = A.b", "f = A . b"),
        ("f = a * (b + c)", "f = a * b + c"),
        ("f = a --> b", "f = a --> c"),
        ("{-# INLINE f #-}\nf = a", "f = a"),
    ],
    "zig": [
        ("const a =\n \\\\ x\n;", "const a =\n \\\\x\n;"),
        ("const a = (b + c) * d;", "const a = b + c * d;"),
    ],
    "bash": [
        ("echo a b", "echo a\nb"),
        ("echo a b", "echo a; b"),
        ("echo $a$b", "echo $a $b"),
        ("echo '$a'", 'echo "$a"'),
        ("echo $a", 'echo "$a"'),
        ("a=1 b", "a= 1 b"),
        ("a=1 b", "a=1\nb"),
        ("a=(1) b", "a=(1)\nb"),
        ("a >b", "a\n>b"),
        ("a 2>b", "a 2 >b"),
        ("a & b", "a; b"),
        ("(a)", "a"),
        ("echo {a,b}", "echo {a, b}"),
        ("echo {1..3}", "echo { 1..3 }"),
        ("echo ${a:- b}", "echo ${a:-b}"),
        ("echo a#b", "echo a #b"),
        ("echo a\\ b", "echo a b"),
        ("echo a\\\nb", "echo a \\\nb"),
        ("cat <<A\n a\nA", "cat <<A\na\nA"),
        ("cat <<'A'\n$a\nA", "cat <<A\n$a\nA"),
        ("cat <<A\n$a $b\nA", "cat <<A\n$a  $b\nA"),
        ("[[ a =~ 'b' ]]", "[[ a =~ b ]]"),
    ],
    "yaml": [("a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"), ("a: |\n  b \n  c", "a: |\n  b\n  c")],
    "make": [("a:\n\tb", "a:\n        b")],
}


def cases(table):
    return [(language, *pair) for language, pairs in table.items() for pair in pairs]


def test_the_tables_cover_every_parsed_language():
    assert SAME.keys() >= PARSED - ELSEWHERE - {"svelte", "astro"}
    assert DIFFERENT.keys() >= PARSED - ELSEWHERE - {"tsx", "svelte", "astro"}


@pytest.mark.parametrize(("language", "before", "after"), cases(SAME))
def test_formatting_keeps_the_fingerprint(language, before, after):
    assert fingerprint(language, before) == fingerprint(language, after)


@pytest.mark.parametrize(("language", "before", "after"), cases(DIFFERENT))
def test_a_change_of_meaning_alters_it(language, before, after):
    assert fingerprint(language, before) != fingerprint(language, after)


def sample_symbols(language):
    text = (SAMPLES / f"{language}.txt").read_text(encoding="utf-8")
    lines = text.split("\n")
    for symbol in extract(language, text):
        yield symbol, "\n".join(lines[symbol.line_start - 1 : symbol.line_end])


@pytest.mark.parametrize("language", sorted(PARSED - {"tsx"}))
def test_every_function_is_understood_outside_its_file(language):
    comment = LANGUAGES[language].dialect.line_comments[0].decode()
    for symbol, snippet in sample_symbols(language):
        if symbol.kind in ("function", "method", "property"):
            remarked = f"{snippet}  {comment} a remark"
            assert fingerprint(language, remarked) == fingerprint(language, snippet), snippet


@pytest.mark.parametrize("language", sorted(PARSED - {"tsx", "json", "docker"}))
def test_a_renamed_function_is_recognised(language):
    symbol, snippet = next(pair for pair in sample_symbols(language) if pair[0].name.lower() in NAMES)
    new_name = f"{symbol.name[0]}eload"
    renamed = snippet.replace(symbol.name, new_name)
    assert fingerprint(language, renamed) != fingerprint(language, snippet)
    assert fingerprint(language, renamed, rename=new_name) == fingerprint(language, snippet, symbol.name)


@pytest.mark.parametrize(
    ("language", "code"), [("python", "def {0}(): return '{0}'"), ("go", 'func {0}() {{ g("{0}") }}')]
)
def test_renaming_leaves_strings_alone(language, code):
    assert fingerprint(language, code.format("a"), "a") != fingerprint(language, code.format("b"), "b")


@pytest.mark.parametrize("language", sorted(PARSED))
def test_broken_code_is_compared_as_text(language):
    broken = '} ) def f( "open  \n  string {'
    assert fingerprint(language, broken) == fingerprint(language, broken.replace("\n", "\r\n") + "\n")
    assert fingerprint(language, broken) != fingerprint(language, broken.replace("  \n", "\n"))
    assert fingerprint(language, broken) != fingerprint(language, broken.replace("\n  ", "\n "))


@pytest.mark.parametrize("language", ["python", "javascript", "go", "c", "rust"])
def test_deep_nesting_is_no_error(language):
    nested = "x = " + "f(" * 3000 + "{}" + ")" * 3000 + ";"
    assert fingerprint(language, nested.format(1)) != fingerprint(language, nested.format(2))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([*sorted(PARSED), "text"]),
    st.text("ab1.,;:=<>(){}[]'\"`\\/*#|&@ \n\0é\ud800", max_size=30),
)
def test_any_text_has_a_fingerprint(language, text):
    assert fingerprint(language, text, "a") == fingerprint(language, text.replace("\n", "\r\n"), "a")


def test_a_bad_escape_prints_no_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fingerprint("python", r"x = '\d'")
    assert caught == []


def test_importing_loads_no_parser():
    code = "import sys, palace_core.syntax.fingerprint; print('tree_sitter' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
