"""Running the model: text in, vector out. Importing this module is cheap, and making an `Encoder` is not."""

import hashlib
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from palace_core.search.meaning.source import (
    DamagedModel,
    MissingModel,
    ModelFiles,
    ModelSource,
    UnusableModel,
    is_offline,
)

_MOST_TOKENS = 128
_LONGEST_TEXT = 2000  # characters, which is more than those tokens cover
_MOST_THREADS = 4
_LARGEST_COMPONENT = 127  # a vector is stored as signed bytes
_UNRELATED = ("parse the header of a request", "a recipe for lemon cake")

_loading = threading.Lock()


class Encoder:
    """Safe to use from several threads. `identity` differs between any two models."""

    def __init__(self, files: ModelFiles, identity: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = (
            "1"  # or it reports to its maker; it reads this as it is imported
        )
        import numpy
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()  # for the versions that ignore that variable
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts run side by side instead, so no result depends on the cores
        options.log_severity_level = 4
        self.identity = identity
        self._numpy = numpy
        self._session = onnxruntime.InferenceSession(str(files.weights), options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._floor = 0.0
        first, second = map(self.encode, _UNRELATED)
        self._floor = min(0.9, max(0.0, *self.similarities(first, [second])))

    def encode(self, text: str) -> bytes:
        """Return a text's vector. Texts are never batched, as a quantised model scales by the whole batch."""
        numpy = self._numpy
        readable = text[:_LONGEST_TEXT].encode(errors="replace").decode()
        ids = numpy.array([self._tokenizer.encode(readable).ids], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": 0 * ids}
        [output] = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        vector = output.mean(axis=0) if output.ndim == 2 else output
        scaled = vector * (_LARGEST_COMPONENT / (numpy.abs(vector).max() or 1))
        return bytes(scaled.round().astype(numpy.int8).tobytes())

    def encode_each(self, texts: Iterable[str]) -> Iterator[bytes]:
        """Yield each text's embedding vector in order, working on several cores."""
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1), "palace-encode")
        try:
            yield from pool.map(self.encode, texts)
        finally:
            pool.shutdown(cancel_futures=True)

    def similarities(self, vector: bytes, others: Sequence[bytes]) -> list[float]:
        """Return the cosine of `vector` with each, scaled so that any model gives unrelated texts about 0."""
        numpy = self._numpy
        rows = numpy.frombuffer(b"".join([vector, *others]), numpy.int8).reshape(-1, len(vector))
        whole = rows.astype(numpy.int32)  # whose sums are exact, in any order
        lengths = numpy.sqrt((whole * whole).sum(axis=1)).clip(1)
        cosines = whole[1:] @ whole[0] / lengths[1:] / lengths[0]
        return list(((cosines - self._floor) / (1 - self._floor)).tolist())


def load(source: ModelSource) -> Encoder:
    """Return the process's one encoder for this model, or raise `UnusableModel`."""
    if (files := source.files()) is None:
        if not source.revision:
            raise MissingModel("its folder lacks tokenizer.json or model.onnx")
        raise MissingModel("it is not downloaded" + (", and HF_HUB_OFFLINE is set" if is_offline() else ""))
    try:
        stamps = tuple((status.st_mtime_ns, status.st_size) for status in map(os.stat, files))
    except OSError as error:
        raise UnusableModel(f"its files cannot be read ({error.strerror})") from error
    with _loading:
        loaded = _loaded(source, files, stamps)
    if isinstance(loaded, UnusableModel):
        raise loaded.with_traceback(None)
    return loaded


@lru_cache(maxsize=1)
def _loaded(source: ModelSource, files: ModelFiles, _stamps: object) -> Encoder | UnusableModel:
    """Load an encoder. An `UnusableModel` is returned, not raised, so that the failure is cached too."""
    try:
        digests = tuple(map(_digest, files))
        if source.digests not in (None, digests):
            return DamagedModel("its files are damaged")
        return Encoder(files, "".join(digests))
    except ImportError as error:
        return UnusableModel(f"it needs {error.name or 'onnxruntime'}, which does not load here")
    except OSError as error:
        return UnusableModel(f"its files cannot be read ({error.strerror})")
    except Exception:  # the errors of both libraries have no narrower base
        return DamagedModel("its files are damaged, or are no model that embeds text")


def _digest(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
