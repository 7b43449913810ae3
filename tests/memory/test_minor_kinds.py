"""Which changes of code are minor. Each case is a snippet, and the words that are replaced in it."""

import pytest

from palace_core.syntax.languages import language_of
from palace_core.syntax.minor import minor_kinds

TYPES, LOCALS, MESSAGE, VISIBILITY = "type annotations", "local names", "message text", "visibility"
PYTHON = """def total(items, rate=1):
    subtotal = sum(item.price for item in items)
    if subtotal < 0:
        raise ValueError(f"negative total {subtotal}")
    log.info("charged %s", subtotal)
    return subtotal * rate"""
TYPESCRIPT = """function total(items: Item[], rate: number): number {
  const subtotal = items.reduce((sum, item) => sum + item.price, 0);
  if (subtotal < 0) throw new RangeError(`negative total ${subtotal}`);
  return subtotal * rate;
}"""
GO = """func Total(items []Item, extra interface{}) (int, error) {
\tsum := 0
\tfor _, item := range items {
\t\tsum += item.Price
\t}
\treturn sum, fmt.Errorf("bad total: %w", ErrTotal)
}"""
JAVA = """  private int total(List<Item> items) {
    int sum = 0;
    for (Item item : items) { sum += item.price; }
    if (sum < 0) { throw new IllegalStateException("negative total " + sum); }
    return sum;
  }"""


def kinds(path, code, changes, *, header="", whole=True):
    new = code
    for old_words, new_words in changes.items():
        assert old_words in new
        new = new.replace(old_words, new_words)
    return minor_kinds(language_of(path), code, new, path, f"{header}\n{new}\n", whole)


@pytest.mark.parametrize(
    ("path", "code", "changes", "expected"),
    [
        ("a.py", PYTHON, {"items, rate=1)": "items: list, rate: int = 1) -> int"}, [TYPES]),
        ("a.py", PYTHON, {"subtotal =": "subtotal: int ="}, [TYPES]),
        ("a.py", PYTHON, {"subtotal": "amount", "item.price for item": "one.price for one"}, [LOCALS]),
        ("a.py", PYTHON, {"negative total": "below zero:", "charged %s": "took %s in all"}, [MESSAGE]),
        (
            "a.py",
            PYTHON,
            {"subtotal": "net", "charged": "took", "=1)": "=1) -> int"},
            [TYPES, LOCALS, MESSAGE],
        ),
        ("a.py", "    @property\n    def size(self):\n        return 1", {"):": ") -> int:"}, [TYPES]),
        ("a.ts", TYPESCRIPT, {"Item[]": "readonly Item[]", "item.price": "item.price!"}, [TYPES]),
        ("a.ts", TYPESCRIPT, {"subtotal": "net", "rate": "factor"}, [LOCALS]),
        ("a.ts", TYPESCRIPT, {"negative total": "below zero:"}, [MESSAGE]),
        ("a.ts", TYPESCRIPT, {"function total": "export function total"}, [VISIBILITY]),
        ("a.ts", "  private size() {\n    return 1;\n  }", {"private": "protected"}, [VISIBILITY]),
        ("a.js", "function f(a) {\n  console.warn('no a', a);\n}", {"no a'": "lacks one'"}, [MESSAGE]),
        ("a.go", GO, {"sum": "n", "items": "all"}, [LOCALS]),
        ("a.go", GO, {"bad total": "cannot add up"}, [MESSAGE]),
        ("a.go", GO, {"interface{}": "any"}, [TYPES]),
        ("A.java", JAVA, {"sum": "n", "negative total": "too low"}, [LOCALS, MESSAGE]),
        ("A.java", JAVA, {"private": "public"}, [VISIBILITY]),
        ("A.java", JAVA, {"private ": ""}, [VISIBILITY]),
        (
            "a.cs",
            "  private int F() { var n = 1; return n; }",
            {" n": " k", "private": "internal"},
            [LOCALS, VISIBILITY],
        ),
        (
            "a.kt",
            'fun f(): Int {\n  val n = 1\n  log.info("got one")\n  return n\n}',
            {" n": " k", "got": "had"},
            [LOCALS, MESSAGE],
        ),
        (
            "a.rs",
            "fn f(a: u8) -> u8 {\n    let n = a;\n    n\n}",
            {" n": " k", "fn": "pub fn"},
            [LOCALS, VISIBILITY],
        ),
        ("a.rb", 'def f\n  raise ArgumentError, "no way"\nend', {"no way": "not so"}, [MESSAGE]),
        ("a.php", "function f() {\n  throw new Exception('no way');\n}", {"no way": "not so"}, [MESSAGE]),
    ],
)
def test_minor(path, code, changes, expected):
    assert kinds(path, code, changes) == tuple(expected)


@pytest.mark.parametrize(
    ("path", "code", "changes"),
    [
        ("a.py", PYTHON, {"subtotal": "net", "< 0": "<= 0"}),
        ("a.py", PYTHON, {"rate": "factor"}),
        ("a.py", PYTHON, {"return subtotal": "return total"}),
        ("a.py", PYTHON, {"ValueError": "TypeError"}),
        ("a.py", PYTHON, {"log.info": "log.debug"}),
        ("a.py", PYTHON, {"charged %s": "charged %s of %s"}),
        ("a.py", PYTHON, {"{subtotal}": "{items.pop()}"}),
        ("a.py", "@dataclass\nclass A:\n    size: int = 0", {"int": "ClassVar[int]"}),
        ("a.py", "    SIZE: int = 0", {"int": "ClassVar[int]"}),
        ("a.py", "def f():\n    class A(Model):\n        size: int", {"int": "str"}),
        ("a.py", "@app.get('/')\ndef f(page: int): pass", {"int": "str"}),
        ("a.py", "def f(db: Annotated[Db, Depends(real)]): pass", {"real": "fake"}),
        ("a.py", "def f():\n    a = 1\n    return T.format(**locals())", {"a =": "b ="}),
        ("a.py", "def f():\n    global a\n    a = 1", {" a": " b"}),
        (
            "a.py",
            "def f():\n    [n for n in all]\n    return n",
            {"n for n": "k for k", "return n": "return k"},
        ),
        ("a.py", "def f():\n    a = 1\n    return df.query('x > @a')", {"a =": "b ="}),
        ("a.py", "def f():\n    raise KeyError('user_id')", {"user_id": "account_id"}),
        ("a.py", "def f():\n    print('all is well')", {"well": "fine"}),
        ("a.py", "def f():\n    db.execute('DELETE FROM a')", {"FROM a": "FROM b"}),
        ("a.py", "def f():\n    catalog.info('red shoes')", {"red": "blue"}),
        ("a.ts", TYPESCRIPT, {"items: Item[], rate: number": "rate: number, items: Item[]"}),
        ("a.ts", TYPESCRIPT, {"function total": "export default function total"}),
        ("app/route.ts", "function GET() {}", {"function": "export function"}),
        ("a.ts", "interface A {\n  size: number;\n}", {"number": "string"}),
        ("a.ts", "  @Get()\n  find(query: Filter) {}", {"Filter": "Other"}),
        ("a.ts", "  constructor(private a: A) {}", {"private ": ""}),
        ("a.ts", "  constructor(private a: A) {}", {" a:": " b:"}),
        ("a.ts", "const props = defineProps<{ a: string }>();", {"string": "boolean"}),
        ("a.ts", "const size = 1;", {"size": "count"}),
        ("a.js", "function f() {\n  const a = 1;\n  return { a };\n}", {" a ": " b "}),
        ("a.js", "function f() {\n  const a = 1;\n  return { a };\n}", {"const a": "const b"}),
        ("a.js", "function f() {\n  { let a = 1; }\n  return a;\n}", {" a": " b"}),
        ("a.js", "function f(o) {\n  const { a } = o;\n  return a;\n}", {" a": " b"}),
        ("a.js", "function f() {\n  for (a of all) {}\n}", {"(a ": "(b "}),
        ("a.go", GO, {"%w": "%v"}),
        ("a.go", GO, {"sum := 0": "var sum int8"}),
        ("a.go", "func f() T {\n\tid := 1\n\treturn T{id: id}\n}", {"id": "key"}),
        ("a.go", "func f() int {\n\tn := n + 1\n\treturn 2 * n\n}", {"n := n": "k := k", "* n": "* k"}),
        ("A.java", JAVA, {"int sum": "long sum"}),
        ("A.java", "  private String getKey() { return key; }", {"private": "public"}),
        ("A.java", "  @Transactional public void pay() {}", {"public": "private"}),
        ("A.java", "  void find(@RequestParam String name) {}", {"name": "title"}),
        ("A.java", "  void f() { int run = 1; run(); }", {"run": "stop"}),
        ("A.java", "  Object f() { return new Object() { int size = 1; }; }", {"size": "count"}),
        ("a.cs", "  object F() { var id = 1; return new { id }; }", {"id": "key"}),
        ("a.cs", "  void F() { var low = 1; G(low: low); }", {"low": "high"}),
        ("a.kt", "fun f() {\n  val low = 1\n  g(low = low)\n}", {"low": "high"}),
        ("a.rs", "fn f() -> S {\n    let low = 1;\n    S { low }\n}", {"low": "high"}),
        ("a.php", "function f(int $a) {}", {"int": "string"}),
        ("a.yml", "message: no way", {"no way": "not so"}),
    ],
)
def test_not_minor(path, code, changes):
    assert kinds(path, code, changes) == ()


def test_the_rest_of_the_file_can_raise_a_doubt():
    typed, reworded = {"rate=1": "rate: int = 1"}, {"negative total": "below zero"}
    assert kinds("a.py", PYTHON, typed, header="from fastapi import Depends") == ()
    assert kinds("a.py", PYTHON, reworded, header="RETRY_ON = 'negative total '") == ()
    assert kinds("A.java", JAVA, {"private": "public"}, header="class CartController {") == ()


def test_in_a_range_only_messages_are_minor():
    assert kinds("a.py", PYTHON, {"subtotal": "net"}, whole=False) == ()
    assert kinds("a.py", PYTHON, {"charged": "took"}, whole=False) == (MESSAGE,)
