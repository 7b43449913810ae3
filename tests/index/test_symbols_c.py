import pytest

from palace_core.syntax.definitions import extract


def outline(language, text):
    return [f"{s.kind} {s.qualified}" for s in extract(language, text) if s.kind not in ("field", "member")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("static noinline void __sched __down(struct sem *s)\n{\n}", ["function __down"]),
        ("static int __set(struct task *p)\n\t__releases(p->lock)\n{\n}", ["function __set"]),
        ("void __printf(1, 2) report(const char *format, ...);", ["function report"]),
        ("static __always_inline\n__wsum sum (const void __user *p) {}", ["function sum"]),
        ("static CONSOLE_INFO\nget_info (tty_t *tty)\n{\n}", ["function get_info"]),
        ("static bool enabled __read_mostly = true;", ["variable enabled"]),
        ("unsigned long TICK_RATE = 1;", ["constant TICK_RATE"]),
        ("struct header {\n\tint a;\n} __packed __aligned(8);", ["struct header"]),
        ("struct __aligned(8) header { int a; };", ["struct header"]),
        ("typedef struct node { int a; } NODE_T;", ["type NODE_T", "struct node"]),
        ("struct s {\n  BASE_FIELDS\n  MORE_FIELDS\n};\nint a(void);", ["struct s", "function a"]),
        ("typedef enum {\n  TYPE_MAP (X)\n  LAST\n} kind_t;", ["enum kind_t"]),
        ("typedef BOOL (WINAPI *handler)(int);", ["type handler"]),
        ("int (*handlers[4])(int), count(void);", ["variable handlers", "function count"]),
        ("\nTEST_F(store, refreshes)\n{\n}", ["function refreshes"]),
        ('\nstatic WORK(job, "a", BIT(1));\nstatic const int ids[] = { 1 };', ["constant ids"]),
        ("\nstatic DEFINE_MUTEX(lock);\nint a(void) {}\nEXPORT(a);", ["variable lock", "function a"]),
        ("int a(void) {}\nstruct s *\nb(int c) {} int d;", ["function a", "function b", "variable d"]),
        ("typedef struct __packed __aligned(4) {\n\tint a;\n} head_t;", ["struct head_t"]),
        ("static int unfinished\nstatic int b(void)\n{\n}", ["variable unfinished", "function b"]),
        ('MODULE_LICENSE("GPL");\nmodule_init(start);', []),
        ("#if 0\nint old(void) {\n#else\nint new(void) {\n#endif\n}", ["function new"]),
        ("#if A\nint a(void) {}\n#else\nint b(void) {}\n#endif", ["function a", "function b"]),
        ("int a(void) { f(\"}\", '}'); /* } */ }\nint b(void) {}", ["function a", "function b"]),
        ('/*\n#define A 1\n*/\nchar *s = "#define B";', ["variable s"]),
        ("int a(void) {\n#define INNER 1\n}", ["function a", "macro INNER"]),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nint a(void);', ["function a"]),
    ],
)
def test_c(text, expected):
    assert outline("c", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('class LOCKABLE_BY("m") Mutex { void lock() ACQUIRE_IT(); };', ["class Mutex", "method Mutex.lock"]),
        ("struct R { static constexpr result(min)() { return 0; } };", ["struct R", "method R.min"]),
        ("template <class T, int = if_t<a<T>::b && (c > 1), int>()>\nT f(T) {}", ["function f"]),
        (
            "template <>\nstruct std::hash<Key> { int operator()(Key) {} };",
            ["struct std.hash", "method std.hash.operator()"],
        ),
        ("bool Store<A, B<C>>::operator<(Store o) const {}", ["method Store.operator<"]),
        ("void a(S& s) {}\nTIME(a, int);\nFLAG(int, b, 1);\nclass C {};", ["function a", "class C"]),
        ("Store::~Store() {}", ["method Store.~Store"]),
        ("const char* absl_nonnull Name();", ["function Name"]),
        ('void a() { f(R"x(")})x"); }\nvoid b() {}', ["function a", "function b"]),
        ("struct A : decltype(b) { void c(); };", ["struct A", "method A.c"]),
        ("class A { friend class B; int size_ GUARDED_BY(mu_); };", ["class A"]),
    ],
)
def test_cpp(text, expected):
    assert outline("cpp", text) == expected


def test_a_macro_spans_its_continuation_lines_and_has_a_short_signature():
    (macro,) = extract("c", "/* Swaps. */\n#define SWAP(a, b) /* both */ \\\n\tdo { \\\n\t} while (0)\n")
    assert (macro.lead, macro.line_start, macro.line_end, macro.signature) == (1, 2, 4, "#define SWAP(a, b)")


def test_each_macro_in_a_table_has_its_own_line_and_no_comment():
    table = "#define A\t1\t// one\n#define B(x) (x) /* #define NO 0 */\n#define C (4 / 2)\n#define D 'é'\n"
    text = f"#ifndef G\n#define G\n// Bits.\n{table}int after;\n#endif\n"
    assert [(one.lead, one.line_start, one.line_end, one.signature) for one in extract("c", text)] == [
        (3, 4, 4, "#define A 1"),
        (5, 5, 5, "#define B(x) (x)"),
        (6, 6, 6, "#define C (4 / 2)"),
        (7, 7, 7, "#define D 'é'"),
        (8, 8, 8, "int after"),
    ]


@pytest.mark.parametrize(
    "function",
    [
        "static struct page *find(int a, /* b */\n\tchar **c)\n{\n\tif (a) {\n\t}\n}",
        "// Sums.\n// Twice.\nunsigned long\nsum(\n\tint a\n) { return a; }",
        "/* Starts. */\nstatic int __init start(void)\n{\n#define INNER 1\n}",
        "enum kind kind_of(void) {}",
    ],
)
def test_a_plain_function_reads_as_the_grammar_would_read_it(function):
    def between_others(text):
        return extract("c", f"#define A 1\nint before;\n{text}\n/* Last. */\nstruct after {{ int a; }};\n")

    indented = " " + function.replace("\n", "\n ")  # which leaves it to the grammar
    assert between_others(function) == between_others(indented)
    assert [one.kind for one in between_others(function)].count("function") == 1


@pytest.mark.parametrize(
    "above", ["int a(void) {\n} /* a */", "int a(void) {\n} // a", "/* a */ int a; /* a */"]
)
def test_a_comment_after_code_does_not_lead_the_next_line(above):
    after = extract("c", f"{above}\nint b;\n")[-1]
    assert (after.name, after.lead) == ("b", after.line_start)


@pytest.mark.parametrize("count", [3, 700])
def test_lines_stay_right_across_long_bodies_and_comments(count):
    body, comment = "\tstep();\n" * 50, "/*\n" + " * Some words.\n" * 30 + " */\n"
    text = "".join(f"{comment}int run{n}(void)\n{{\n{body}}}\n" for n in range(count)) + comment
    found = [(one.name, one.lead, one.line_start, one.line_end) for one in extract("c", text)]
    assert found == [(f"run{n}", 85 * n + 1, 85 * n + 33, 85 * n + 85) for n in range(count)]
