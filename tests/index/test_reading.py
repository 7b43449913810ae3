import hashlib
import lzma
import subprocess
import sys
import time

import pytest
from hypothesis import given, strategies as st

from palace_core import NotFoundError
from palace_core.index.reading import from_bytes
from palace_core.index.workers.chunks import LARGEST, cut
from palace_core.secrets import mask
from palace_core.text import decode

SOURCE = "# café\n\x0c\ndef first():\n    return 'é'\n\n\ndef second():\n    pass\n"
SAVED = {
    "latin-1": SOURCE.encode("latin-1"),
    "bom": SOURCE.encode("utf-8-sig"),
    "utf-16": SOURCE.encode("utf-16"),
    "utf-16-be": b"\xfe\xff" + SOURCE.encode("utf-16-be"),
    "unmarked utf-16": SOURCE.encode("utf-16-le"),
    "utf-32": SOURCE.encode("utf-32"),
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "no last newline": SOURCE.rstrip().encode(),
}
# Put together here, so that no scanner takes this file for a leak.
CLOUD_KEY = "AKIA" + "Q7RT2MXW" * 2
TOKENS = [
    CLOUD_KEY,
    "ghp_" + "a1B2" * 9,
    "xoxb-" + "1234567890-abcdef",
    "sk-ant-" + "a1B2" * 10,
    "sk_live_" + "a1B2" * 6,
    "AIza" + "a1B2c" * 7,
    "github_pat_" + "a1B2" * 10,
    "glpat-" + "a1B2" * 5,
    "npm_" + "a1B2" * 9,
    "pypi-" + "AgE" + "a1B2" * 10,
    "eyJ" + "hbGciOiJIUzI1" + ".eyJ" + "zdWIiOiIxMjM0" + ".c2lnbmF0dXJlIQ",
]


@pytest.mark.parametrize("form", SAVED)
def test_source_reads_the_same_however_it_was_saved(repo, form):
    palace = repo.write({"a.py": SAVED[form]}).open()
    assert palace.search("cafe").hits[0].line == 1
    file = palace.file("a.py")
    assert file.text == SOURCE
    assert [(symbol.name, symbol.line_start) for symbol in file.symbols] == [("first", 3), ("second", 7)]
    assert file.sha256 == hashlib.sha256(SAVED[form]).hexdigest()


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("gbk", "计算订单的运费"),
        ("shift_jis", "注文の送料を計算する"),
        ("windows-1251", "Стоимость доставки"),
    ],
)
@pytest.mark.parametrize("saved_as_declared", [True, False])
def test_a_legacy_code_page_is_read_and_never_taken_for_valid_utf_8(
    repo, encoding, comment, saved_as_declared
):
    text = f"# -*- coding: {encoding} -*-\n" + "rate = 1\n" * 20 + f"# {comment}\n"
    palace = repo.write({"a.py": text.encode(encoding if saved_as_declared else "utf-8")}).open()
    assert palace.file("a.py").text == text
    assert palace.search(comment).hits[0].line == 22


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), st.binary())
def test_utf_8_is_read_as_it_is_and_any_bytes_give_text(text, raw):
    assert decode(text.encode()) == text
    assert "\r\n" not in decode(raw.replace(b"\r\r", b""))


def test_a_huge_line_is_skipped_and_a_long_file_is_whole(repo):
    long = "".join(f"def step_{n}():\n    return {n}\n" for n in range(4000))
    palace = repo.write(
        {"app.js": "var a=1;" * 262_144, "small.js": "var a=1;" * 5000, "long.py": long}
    ).open()
    assert {file.path: file.reason for file in palace.skipped()} == {
        "app.js": "larger than 2 MB",
        "small.js": "minified",
    }
    assert palace.file("long.py").text == long
    assert palace.search("step_3999").hits[0].line == 7999


def test_every_skipped_file_has_its_reason(repo):
    palace = repo.write({"a.png": b"\x89PNG\0\0", "yarn.lock": "x", "a.min.js": "x", "empty.py": ""}).open()
    reasons = {file.path: file.reason for file in palace.skipped()}
    assert reasons == {"a.png": "binary", "yarn.lock": "a lock file", "a.min.js": "minified"}
    assert palace.search("empty").hits[0].path == "empty.py"
    with pytest.raises(NotFoundError, match="binary"):
        palace.file("a.png")


@pytest.mark.parametrize("raw", [lzma.compress(b"text", lzma.FORMAT_ALONE), b"\0\0\1\0\0\5\xfd\0" * 9])
def test_a_binary_that_starts_like_utf_16_is_binary(raw):
    assert from_bytes("data", raw).skipped == "binary"


def test_a_notebooks_cells_are_indexed_and_its_outputs_are_not(repo):
    output = {"data": {"image/png": "iVBORw0KGgo" * 300_000, "text/plain": ["zebra"]}}
    cells = [
        {"cell_type": "markdown", "source": "Fitting the giraffe"},
        {"cell_type": "code", "source": ["%time\n", "def train(data):\n", "    pass"], "outputs": [output]},
    ]
    palace = repo.write({"n.ipynb": {"cells": cells}}).open()
    assert palace.symbol("train").definitions[0].source == "def train(data):\n    pass"
    assert palace.search("giraffe").hits
    assert not palace.search("zebra").hits


def test_no_secret_reaches_an_answer_or_the_database(repo):
    palace = repo.write(
        {".env": "PASSWORD=hunter2hunter2\n", ".env.example": "PASSWORD=\n", "s.py": "a = 1\n"}
    ).open()
    palace.scan()
    repo.write({"s.py": f'KEY = "{CLOUD_KEY}"\n'})
    said = [palace.diff("s.py"), palace.search("key password"), palace.symbol("KEY"), palace.healed()]
    assert [file.path for file in palace.files()] == [".env.example", "s.py"]
    assert 'KEY = "[masked]"' in repr(said)
    stored = b"".join(
        file.read_bytes() for file in (repo.root / ".palace/index").rglob("*") if file.is_file()
    )
    for secret in (CLOUD_KEY, CLOUD_KEY.lower(), "hunter2"):
        assert secret not in repr(said)
        assert secret.encode() not in stored


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:4])
def test_token_shapes_are_masked(token):
    assert mask(f'x = "{token}"') == 'x = "[masked]"'


def test_keys_and_passwords_are_masked_and_lines_keep_their_numbers():
    marker = "PRIVATE KEY-----"
    key = f"-----BEGIN {marker}\n{'Ab1+' * 16}\n{'Cd2/' * 16}\n-----END {marker}\n"
    assert mask(key) == f"-----BEGIN {marker}\n[masked]\n[masked]\n-----END {marker}\n"
    assert mask("postgres://app:s3cr3t-pw@db/x") == "postgres://app:[masked]@db/x"
    assert mask(f"aws_secret_access_key = {'wJa1/' * 8}") == "aws_secret_access_key = [masked]"


def test_ordinary_code_is_not_masked():
    code = "task-runner-for-the-version-2-of-everything-else secret = load_the_secret_from_the_vault_v2()"
    assert mask(code + " http://host:8080/a@b") == code + " http://host:8080/a@b"


@given(st.lists(st.integers(0, 2500).map(lambda n: "x" * n), max_size=60), st.sets(st.integers(1, 60)))
def test_chunks_tile_the_file_and_only_single_lines_are_too_long(lines, starts):
    passages = cut(lines, [start for start in starts if start <= len(lines)])
    assert [n for first, last in passages for n in range(first, last + 1)] == list(range(1, len(lines) + 1))
    assert all(
        first == last or len("\n".join(lines[first - 1 : last])) <= LARGEST for first, last in passages
    )


def test_a_chunk_starts_at_a_definitions_comment(repo):
    body = "    value = compute(value) + 1\n" * 30
    palace = repo.write({"a.py": f"def one():\n{body}\n# Says goodbye.\ndef farewell():\n{body}"}).open()
    assert palace.search("farewell").hits[0].line_start == 33


def test_a_long_table_of_macros_keeps_every_definition_and_signature(repo):
    palace = repo.write({"regs.h": "".join(f"#define REG_{n} REG_{n}_BASE\n" for n in range(400))}).open()
    assert palace.symbol("REG_399").definitions[0].symbol.signature == "#define REG_399 REG_399_BASE"
    assert palace.search("REG_399").hits[0].line == 400


@pytest.mark.parametrize("command", [["ask", "token"], ["verify", "--learnings"]])
def test_the_decoder_is_not_loaded_when_no_file_has_changed(repo, command):
    repo.write({"a.py": "def token(): ...\n"}).open().learn("Tokens expire", anchors=["a.py::token"])
    time.sleep(0.1)  # a file that was written just now is read again
    script = f"import sys; from palace_core.cli.main import main; main({command}); print(*sys.modules)"
    for _ in range(2):
        loaded = subprocess.check_output(
            [sys.executable, "-P", "-c", script], cwd=repo.root, text=True
        ).split()
    assert "apsw" in loaded and "bs4" not in loaded
