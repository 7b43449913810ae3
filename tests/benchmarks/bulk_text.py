"""Looks for crashes and stalls with more text than CI has time for.

    python -m tests.benchmarks.bulk_text parsers [--seconds 5]
    python -m tests.benchmarks.bulk_text questions CHECKOUT... [--messages N] [--lines 100] [--packs 30]

`parsers` mutates samples for each parser that we wrote. `questions` puts a checkout's commit messages, and a
sample of its lines, to `search`, and some of both to `collect`. It writes to the checkout's `.palace/`.
Each prints what it tried, and every distinct failure. Memory is capped at 2 GB, and each call's time.
"""

import argparse
import random
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress

from palace_core import Palace, PalaceError, jsonc
from palace_core.agents.hook.shell import files_in
from palace_core.jsonc import editing
from palace_core.location import Location
from palace_core.review.docs.documents import Document, is_superseded
from palace_core.review.docs.references import references_in
from palace_core.search.patterns import Pattern
from palace_core.search.query import parse
from palace_core.secrets import mask
from palace_core.workspace.globs import anywhere
from tests.texts import any_text

LONG = 30_000  # characters; linear time on so many is far below the cap, and quadratic time is above it
SLOW_BUT_LINEAR = ("JSONC", "expressions")  # they go on to libraries that parse in pure Python
failures = Counter()


def edit_jsonc(text):
    with suppress(ValueError):  # how editing refuses a broken file
        editing.set_value(text, ("a", "b"), [1])


def read_markdown(text):
    document = Document(text)
    return (
        references_in("a.md", text),
        is_superseded(text),
        document.has_anchor("a"),
        document.items_about_the_past,
    )


JSONC = '// a\n{"a": {"b": [1, -2.5e3, "x\\u00e9\\n",], /* c */ c: \'d\'}, "e": null}'
PARSERS = {
    "queries": (parse, 'where is user_id in "votes" getUser.name C++ log in'),
    "reports": (
        parse,
        "Saving fails\n\n### Version\n- [x] v1.2.3\n<!-- a -->\n```py\nTraceback (most recent call last):\n"
        '  File "a.py", line 3\nValueError: "no such user"\n```\n**Steps:** at a.b (c.js:1:2) <img src=x>',
    ),
    "locations": (Location.parse, "src/a b.py::Door.close:12-20#L3-L4"),
    "globs": (lambda text: anywhere(text).matches("src/a/b/aaaaaaaaaaaa.py"), "src/**/{a,b}[!c-d]*?.py"),
    "expressions": (lambda text: Pattern(text, regex=True).spans("aaab c"), r"(?i)^(a+|[b-c]{2,3})\b\w*?$"),
    "JSONC": (lambda text: jsonc.parse(text, "a.jsonc"), JSONC),
    "JSONC editing": (edit_jsonc, JSONC),
    "Markdown": (
        read_markdown,
        "# [A](b) {#a}\n- We had: `a.py::b()` [c](<d/e.md#f>) @g/h.md <a href='i/j'> /k/l.py\n[m]: n/o\n"
        "<h2>p</h2>\n"
        "```sh\nmake -C a b && npm run c ./d/e.sh # f\n"
        '--8<-- "a/b.py"\n{! a.py !}\n```\n```{toctree}\nA <b>\n```',
    ),
    "reStructuredText": (
        lambda text: references_in("a.rst", text),
        ".. toctree::\n\n   A <b/c>\n\n.. include:: a/b.py\n\n"
        ":func:`~a.b` ``c/d.py`` `e <f>`_ then::\n\n  make g",
    ),
    "secrets": (
        lambda text: (mask(text, "a.py"), mask(text)),
        'a, password = "b", f("c1") or "d";Host=e;Pwd=f;\nsecret: x[y] = ("g" the password is h1',
    ),
    "shell words": (
        lambda text: files_in(text, text),
        "cd a && (sudo -n sed -i 's/a/b/' \"c d\" 2>&1 | tee e) <<'E'\nf\nE\n"
        "bash -c 'grep g h\\ i' `j`; a/b.py:1:",
    ),
}


def attempt(label, call, text, most_seconds):
    """Call, and print the failure unless it is documented or was printed before."""
    signal.setitimer(signal.ITIMER_PROF, most_seconds)
    try:
        with suppress(PalaceError):
            call(text)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-3:]
        failures[key := (label, type(error), *(frame.lineno for frame in place))] += 1
        if failures[key] == 1:
            print(
                f"FAILED {label}: {error!a:.200} on {len(text):,} characters: {text[:150]!a} … {text[-50:]!a}"
            )
            print("".join(traceback.format_list(place)), flush=True)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def mutated(sample, chance):
    """Return the sample with pieces cut, moved and inserted."""
    text = sample
    for _ in range(chance.randint(1, 4)):
        start, at = chance.randrange(len(sample)), chance.randint(0, len(text))
        piece = chance.choice([sample[start : start + chance.randint(1, 8)], any_text(chance)[:20], ""])
        text = text[:at] + piece + text[at + chance.choice([0, 1, 5]) :]
    return text


def stretched(sample):
    """Yield the sample up to each place, followed by the next few characters over and over."""
    for at in range(len(sample)):
        for piece in dict.fromkeys([sample[at], sample[at : at + 2 + at % 4]]):
            yield sample[:at] + piece * (LONG // len(piece)) + ("!", sample[at:])[at % 2]


def fuzz_parsers(args):
    for label, (call, sample) in PARSERS.items():
        if args.only in (None, label):
            chance, end, count = random.Random(args.seed), time.process_time() + args.seconds, 0
            while time.process_time() < end:
                attempt(label, call, mutated(sample, chance), 1)
                count += 1
            for text in stretched(sample):
                attempt(label, call, text, 4 if label in SLOW_BUT_LINEAR else 0.3)
                count += 1
            print(f"{label}: {count:,} inputs", flush=True)


def ask_questions(args):
    for root in args.checkouts:
        chance, began = random.Random(args.seed), time.process_time()
        log = subprocess.check_output(["git", "-C", root, "log", "-z", "--format=%B"])
        every_message = list(dict.fromkeys(log.decode(errors="surrogateescape").split("\0")[:-1]))
        messages = chance.sample(every_message, min(args.messages, len(every_message)))
        with Palace.open(root, max_wait=3600) as palace:
            files = chance.choices([file for file in palace.files() if file.lines], k=args.lines)
            lines = [chance.choice(palace.file(file.path).text.split("\n")) for file in files]
            for text in (*messages, *lines):
                attempt("search", lambda text: palace.search(text, refresh=False), text, 5)
            for text in chance.sample([*messages[: args.lines], *lines], args.packs):
                attempt("collect", palace.collect, text, 60)
        counts = f"{len(messages):,} of {len(every_message):,} distinct messages, {len(lines):,} lines"
        print(f"{root}: {counts}, {args.packs:,} packs, {time.process_time() - began:.0f} s", flush=True)


class TooSlowError(Exception):
    pass


def time_is_up(*_):
    raise TooSlowError


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["parsers", "questions"])
    parser.add_argument("checkouts", nargs="*")
    parser.add_argument("--only", choices=PARSERS)
    for name, default in {
        "seconds": 5,
        "messages": sys.maxsize,
        "lines": 100,
        "packs": 30,
        "seed": 0,
    }.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    signal.signal(signal.SIGPROF, time_is_up)
    (fuzz_parsers if args.what == "parsers" else ask_questions)(args)
    sys.exit(f"{failures.total():,} failures" if failures else 0)
