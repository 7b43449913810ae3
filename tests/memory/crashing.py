"""Run as a script: does one thing to many copies of a workspace, killed at a later step in each.

A step is an SQL statement, or a call that syncs, renames or opens a file. Each victim is a fork, so that
hundreds of deaths take seconds. Prints each copy, and ends with the first that survives.
"""

import itertools
import os
import shutil
import signal
import sys

import apsw

from palace_core import Palace
from palace_core.memory.storage import migrations


def die_at(last):
    steps = itertools.count()

    def step(*_):
        if next(steps) == last:
            os.kill(os.getpid(), signal.SIGKILL)
        return True

    def stepping(function):
        return lambda *args: step() and (function(*args), step())[0]

    apsw.connection_hooks.append(lambda db: setattr(db, "exec_trace", step))
    os.fsync, os.replace = stepping(os.fsync), stepping(os.replace)


def act(palace, action):
    if action == "migrate":
        migrations.MIGRATIONS += ("CREATE TABLE one (a); CREATE TABLE two (a)",)
    if action == "import":
        palace.learnings.import_from(b'[{"content": "A"}, {"content": "B"}, {"content": "C"}]')
    elif action == "forget":
        palace.learnings.forget(palace.recall("doomed")[0].id)
    else:
        palace.learn("Written while dying", author="test")


def main(template, action, stride):
    for last in itertools.count(0, int(stride)):
        copy = shutil.copytree(template, f"{template}-{last}")
        print(copy, flush=True)
        if not (victim := os.fork()):
            die_at(last)
            act(Palace.open(copy), action)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1])
        if status != -signal.SIGKILL:
            sys.exit(status)


main(*sys.argv[1:])
