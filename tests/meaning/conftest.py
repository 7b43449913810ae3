"""A tiny model that knows a few synonyms, and a hub on this machine that serves it."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CONCEPTS = [
    "throwaway disposable blocklist",
    "addresses email",
    "signups registration",
    "reimburse refund",
    "purchase charge",
    "header request",
    "lemon cake",
]


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a model that gives each concept a dimension, and all other words a little of one more."""
    import numpy
    from onnx import TensorProto, helper, numpy_helper
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder = tmp_path_factory.mktemp("model")
    concepts = {"[UNK]": 0} | {word: n for n, words in enumerate(CONCEPTS, 1) for word in words.split()}
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(concepts)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    table = numpy.eye(len(CONCEPTS) + 1, dtype=numpy.float32)[list(concepts.values())]
    table[0] /= 100
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, len(CONCEPTS) + 1])],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder


@pytest.fixture
def app(shop, tiny_model, monkeypatch):
    """The shop, with code that questions describe in other words, and with the tiny model turned on."""
    monkeypatch.setenv("PALACE_MODEL", str(tiny_model))
    return shop.write({"auth/screening.py": "class EmailBlocklist:\n    applies_to = 'registration'\n"})


class Hub(ThreadingHTTPServer):
    """`requests` has the method, path and headers of each. Files are served only while `gate` is set."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.folder, self.requests, self.refusal, self.garbles = folder, [], None, False
        self.gate = threading.Event()
        self.gate.set()


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, dict(self.headers)))
        file = self.server.folder / self.path.partition("/resolve/main/")[2]
        content = file.read_bytes() if file.is_file() else b""
        content = content[: len(content) // 2] if self.server.garbles else content
        self.send_response(self.server.refusal or (200 if content else 404))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.server.gate.wait()
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(app, tiny_model, monkeypatch):
    """A hub that has the tiny model as `shop/tiny`, which the user's settings name."""
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
        if name != "HF_HUB_DISABLE_SYMLINKS":  # tests/windows/run needs it
            monkeypatch.delenv(name)
    with Hub(tiny_model) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PALACE_MODEL", "shop/tiny")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.gate.set()
        server.shutdown()
