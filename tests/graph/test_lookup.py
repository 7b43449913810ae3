import pytest

from palace_core import InputError, NotFoundError
from tests.support import Repo


def test_a_definition_comes_with_its_source_and_uses_with_tests_apart(shop):
    palace = shop.open()
    report = palace.symbol("make_token")
    assert report.definitions[0].source.startswith("def make_token(user):\n    return")
    assert [(use.path, use.line, use.symbol) for use in report.uses] == [
        ("auth/login.py", 1, None),
        ("auth/login.py", 7, "log_in"),
        ("auth/tokens.py", 13, "TokenStore.refresh_token"),
    ]
    report = palace.symbol("log_in")
    assert (report.uses, report.test_uses[-1].symbol) == ((), "test_login_gives_a_token")


@pytest.mark.parametrize(
    "name",
    [
        "refresh_token",
        "refreshToken",
        "refresh_token()",
        "TokenStore.refresh_token",
        "TokenStore::refresh_token",
        "auth.tokens.TokenStore.refresh_token",
        "auth/tokens.py::refresh_token",
        "tokens.py::refresh_token",
        "./auth/tokens.py:12",
        "auth/tokens.py:12-13",
        "auth/tokens.py:12:5",
        "tokens.py#L12-L13",
    ],
)
def test_every_way_of_naming_a_symbol(shop, name):
    assert [one.symbol.qualified for one in shop.open().symbol(name).definitions] == [
        "TokenStore.refresh_token"
    ]


def test_a_range_over_several_symbols_gives_the_outermost(shop):
    found = shop.open().symbol("auth/tokens.py:12-17").definitions
    assert [one.symbol.name for one in found] == ["TokenStore", "make_token"]


def test_a_path_gives_the_outline(shop):
    outline = shop.open().symbol("auth/tokens.py").outline
    assert [(s.kind, s.name) for s in outline] == [
        ("class", "TokenStore"),
        ("method", "refresh_token"),
        ("function", "make_token"),
    ]


def test_a_name_from_elsewhere_has_uses_but_no_definition(shop):
    report = shop.open().symbol("hashlib")
    assert (report.definitions, len(report.uses)) == ((), 2)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("make_tokn", "Did you mean make_token"),
        ("Other.refresh_token", "Did you mean TokenStore.refresh_token"),
        ("auth/tokens.py::refresh", "Did you mean refresh_token"),
        ("auth/token.py", "Did you mean auth/tokens.py"),
        ("auth/tokens.py:2", "inside no symbol"),
        ("auth/tokens.py:12-900", "has no lines 12 to 900"),
        ("auth/token.py:2-3", "Did you mean auth/tokens.py"),
    ],
)
def test_an_unknown_name_offers_near_ones(shop, name, hint):
    with pytest.raises(NotFoundError, match=hint):
        shop.open().symbol(name)


def test_an_ambiguous_file_name_lists_the_choices(shop):
    with pytest.raises(InputError, match=r"auth/__init__\.py, billing/__init__\.py"):
        shop.open().symbol("__init__.py")


def test_names_with_packages_and_with_marks_of_their_own(tmp_path):
    files = {
        "package.json": '{"scripts": {"build:prod": "tsc"}}\n',
        "routes.js": "function add(app) {\n  app.get('/pets/:id', () => {})\n}\n",
        "a.test.ts": "describe('Basket.add', () => {\n  it('takes 1.5 kg', () => {})\n})\n",
        "Order.kt": "package com.shop\nclass Order\n",
        "order.proto": "package wire.v1;\nmessage Order {}\n",
        "lib.rs": "mod tax { pub fn levy() {} }\n",
        "web.php": "<?php\nnamespace App;\nclass Kernel { function boot() {} }\n",
        "ui/Cart.vue": "<script setup>\nfunction emptyCart() {}\n</script>\n",
        "ui/main.js": "import Cart from './Cart.vue'\n",
    }
    meant = {
        "scripts.build:prod": "package.json",
        "add.GET /pets/:id": "routes.js",
        "get /pets/:id": "routes.js",
        "/pets/:id": "routes.js",
        "Basket.add.takes 1.5 kg": "a.test.ts",
        "com.shop.Order": "Order.kt",
        "wire.v1.Order": "order.proto",
        "crate::tax::levy": "lib.rs",
        "\\App\\Kernel::boot": "web.php",
    }
    with Repo(tmp_path, git=False) as repo:
        repo.write(files)
        palace = repo.open()
        for name, path in meant.items():
            assert [one.symbol.path for one in palace.symbol(name).definitions] == [path], name
        assert palace.symbol("Cart").path == "ui/Cart.vue"
        assert [caller.path for caller in palace.impact("Cart").callers] == ["ui/main.js"]
        with pytest.raises(NotFoundError, match="ui is a folder"):
            palace.impact("ui")


def test_the_prefix_of_a_python_string_spells_no_name(repo):
    code = 'def f(): ...\nprint(f"{1}", f\'x\')\nrun("f")\nrun(f"call f")\nrun("it\'s", "a.f")\n'
    report = repo.write({"a.py": code}).open().symbol("f")
    assert [found.line for found in report.unlinked] == [3, 4, 5]


@pytest.mark.parametrize(
    ("manifest", "name", "path", "code"),
    [
        ("package.json", "gzip", "a.js", "const zip = require('gzip')\nimport 'gzip/extra'\n"),
        (
            "package.json",
            "@acme/gzip",
            "a.ts",
            'import { a } from "@acme/gzip"\nimport b from "@acme/gzip/b"\n',
        ),
        ("pyproject.toml", "gzip", "a.py", "import gzip\nfrom gzip.extra import pack\n"),
        ("Cargo.toml", "gzip", "a.rs", "use gzip::pack;\nuse gzip::{a, b};\n"),
    ],
)
def test_a_dependency_that_is_imported_is_not_called_unused(repo, manifest, name, path, code):
    declared = f'{{"dependencies": {{\n"{name}": "1",\n"idle": "1"\n}}}}\n'
    if manifest.endswith(".toml"):
        declared = f'[dependencies]\n{name} = "1"\nidle = "1"\n'
    others = {
        "b.js": "// gzip\nimport './gzip'\nimport 'gzip-lite'\n",
        "b.py": "#gzip\nfrom .gzip import a\n",
    }
    repo.write({manifest: declared, path: code, **others})
    report = repo.open().symbol(f"{manifest}::dependencies.{name}")
    assert [(found.path, found.line) for found in report.unlinked] == [(path, 1), (path, 2)]
    assert "may still use this key" in repo.run("symbol", "idle").stdout
