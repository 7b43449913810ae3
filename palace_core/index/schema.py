"""The index's tables, and the version that says whether an existing index can be used."""

import os
import zlib
from functools import cache
from itertools import chain

PARSERS = "tree-sitter-language-pack 0.13.0"

# Each file has this many ids for its chunks and its symbols, so its rows are one range and need no index.
# CHUNK_IDS is prime because FTS5 hashes deleted ids by remainder: with a power of two they would collide.
CHUNK_IDS = 4099
SYMBOL_IDS = 1 << 21

QUALIFIED = "iif(parent IS NULL OR kind = 'heading', name, parent || '.' || name)"

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER, sha256 TEXT, size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL, language TEXT NOT NULL, skipped TEXT, parsed INTEGER NOT NULL,
    lines INTEGER NOT NULL, chunk_count INTEGER NOT NULL, symbol_count INTEGER NOT NULL,
    bodies INTEGER NOT NULL,  -- how many of its lines are in functions
    category TEXT NOT NULL,  -- from kinds.py
    encoding TEXT NOT NULL  -- the one that was assumed; empty for valid Unicode
);
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, line_start INTEGER NOT NULL, line_end INTEGER NOT NULL, content TEXT NOT NULL
);
CREATE TABLE symbols (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, signature TEXT NOT NULL, parent TEXT,
    line_start INTEGER NOT NULL, line_end INTEGER NOT NULL, declaration INTEGER NOT NULL
);
CREATE TABLE profiles (id INTEGER PRIMARY KEY, names TEXT NOT NULL);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, status TEXT NOT NULL, stored TEXT,
    current TEXT, healed_at REAL NOT NULL, diff TEXT NOT NULL
);
CREATE VIRTUAL TABLE chunks_fts USING fts5(body, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE files_fts USING fts5(
    path, defines, content='', contentless_delete=1, tokenize='ascii', detail=column
);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(chunks_fts, 'instance');
INSERT INTO chunks_fts (chunks_fts, rank) VALUES ('hashsize', 16000000);
INSERT INTO files_fts (files_fts, rank) VALUES ('hashsize', 8000000);
"""

# The code that decides what the index holds, as paths from the package's folder.
_FILLERS = (
    *(
        f"index/{name}.py"
        for name in ("workers/analysis", "workers/chunks", "kinds", "reading", "scan", "schema")
    ),
    *(
        "index/terms.py",
        "index/writer.py",
        "fences.py",
        "text.py",
        "workspace/derive.py",
        "workspace/roles.py",
    ),
)
_NOT_FILLERS = (
    "application",
    "expressions",
    "expressions.py",
    "canonical",
    "fingerprint.py",
    "__pycache__",
)  # within syntax/, whose other files all count


@cache
def format_version() -> int:
    """Return the index's format version: a checksum of the source code that fills the index."""
    core = os.path.dirname(os.path.dirname(__file__))
    sources = [os.path.join(core, name) for name in _FILLERS]
    walks = (os.walk(os.path.join(core, package)) for package in ("syntax", "languages", "secrets"))
    for folder, folders, names in chain.from_iterable(walks):
        folders[:] = sorted(set(folders).difference(_NOT_FILLERS))
        sources += [os.path.join(folder, name) for name in sorted(set(names).difference(_NOT_FILLERS))]
    checksum = zlib.crc32(PARSERS.encode())
    for source in sources:
        with open(source, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum


def index_folder() -> tuple[str, str]:
    """Return this version's index folder within `.palace/`, so that two versions can be used by turns."""
    return "index", f"{format_version():08x}"
