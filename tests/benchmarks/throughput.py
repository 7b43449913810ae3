"""Compares the throughput of a first scan on a large checkout and on a small one, in one run.

    python tests/benchmarks/throughput.py LARGE SMALL

A machine's speed drifts more in the minutes of a large scan than the two differ. So they take turns: the
large scan is suspended every few seconds, for one whole scan of the small checkout. It deletes both indexes.
"""

import argparse
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from speed import PALACE

from palace_core import Palace

TURN = 8  # seconds


def start_scan(root):
    shutil.rmtree(root / ".palace/index", ignore_errors=True)
    return subprocess.Popen([PALACE, "scan", "--root", root], stdout=subprocess.DEVNULL, process_group=0)


def seconds_of(scan, at_most=None):
    began = time.perf_counter()
    with suppress(subprocess.TimeoutExpired):
        if scan.wait(at_most):
            raise SystemExit("A scan failed.")
    return time.perf_counter() - began


def megabytes(root):
    with Palace.open(root) as palace:
        return sum(file.size for file in palace.files()) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path)
    parser.add_argument("small", type=Path)
    args = parser.parse_args()
    scan, small_times = start_scan(args.large), []
    large_time = seconds_of(scan, TURN)
    while scan.poll() is None:
        os.killpg(scan.pid, signal.SIGSTOP)
        try:
            small_times.append(seconds_of(start_scan(args.small)))
        finally:
            os.killpg(scan.pid, signal.SIGCONT)
        large_time += seconds_of(scan, TURN)
    if not small_times:
        raise SystemExit(f"{args.large} took under {TURN} s to scan, which is too short to take turns.")

    size = megabytes(args.small)
    large, small = megabytes(args.large) / large_time, size * len(small_times) / sum(small_times)
    rates = sorted(size / took for took in small_times)
    print(f"Large: {large:.1f} MB/s, in {large_time:.0f} s")
    print(f"Small: {small:.1f} MB/s over {len(rates)} scans", end="; ")
    print(f"median {median(rates):.1f}, from {rates[0]:.1f} to {rates[-1]:.1f}")
    print(f"Large to small: {large / small:.2f}")


if __name__ == "__main__":
    main()
