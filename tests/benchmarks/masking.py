"""How much of real repositories is masked, with a sample to read, and how fast.

python -m tests.benchmarks.masking [--sample 100] REPOSITORY...
"""

import argparse
import random
import time
from pathlib import Path

from palace_core.index.disk.listing import start_listing
from palace_core.index.reading import from_bytes, plain_text, read_bytes
from palace_core.secrets import mask


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=100)
    args = parser.parse_args()
    masked, lines, characters, seconds = [], 0, 0, 0.0
    for root in args.repositories:
        for path in sorted(start_listing(root)()):
            found, raw = read_bytes(str(root), path)
            if found.skipped or from_bytes(path, raw).skipped:
                continue
            plain = plain_text(path, raw)
            began = time.process_time()
            shown = mask(plain, path)
            seconds += time.process_time() - began
            lines, characters = lines + plain.count("\n"), characters + len(plain)
            pairs = zip(plain.split("\n"), shown.split("\n"), strict=True)
            masked += [f"{root.name}/{path}: {line.strip()[:120]}" for line, after in pairs if line != after]
    print(*random.Random(0).sample(masked, min(args.sample, len(masked))), sep="\n")
    print(f"{len(masked):,} of {lines:,} lines masked, at {characters / seconds / 1e6:.0f} MB a second")


if __name__ == "__main__":
    main()
