"""Random git operations, among learns, edits, shares and retirements, lose nothing and revive nothing.

`PALACE_TEST_SEEDS=200 pytest tests/memory/test_git_walks.py` takes more walks.
"""

import contextlib
import os
import random
import subprocess

import pytest

from tests.support import Repo

STEPS = 40


class Walk:
    """A repository with its worktrees, and what has been acknowledged in them."""

    def __init__(self, main, seed):
        self.random = random.Random(seed)
        self.roots = [main.root]
        self.branches = [main.git("branch", "--show-current").strip()]
        self.texts = {}  # id → every text that it has had, the latest last
        self.privately_edited = set()  # since its file was last written
        self.retired, self.forgotten = set(), set()
        self.history = []

    def step(self):
        actions = [self.learn, self.edit, self.share, self.commit, self.switch] * 3
        actions += [self.confirm, self.retire, self.merge, self.branch, self.stash, self.pop] * 2
        actions += [self.forget, self.clean, self.sparse, self.change_code]
        actions += [self.add_worktree, self.add_worktree, self.move, self.remove_worktree]
        action, root = self.random.choice(actions), self.random.choice(self.roots)
        self.history.append(f"{action.__name__} in {root.name}")
        with Repo(root, git=False) as repo:
            action(repo)

    def check(self, root):
        with Repo(root, git=False) as repo:
            palace = repo.open()
            found = {one.id: one for one in palace.recall(everything=True, limit=None)}
            notices = " ".join(palace.notices())
        story = "\n".join([*self.history, f"checked in {root.name}"])
        assert found.keys() == self.texts.keys() - self.forgotten, story
        for id, one in found.items():
            assert one.retired == (id in self.retired), story
            latest = self.texts[id][-1]
            if one.origin == "local":
                assert one.content == latest, story
            elif id in self.privately_edited:
                assert one.content == latest or latest in notices, story
            else:  # an edit of the file travels with git
                assert one.content in self.texts[id], story

    def name(self):
        return f"n{len(self.history)}"

    def git(self, repo, *arguments):
        """False if git refuses, as it does when local changes are in the way."""
        self.history.append(f"  git {' '.join(arguments)}")
        with contextlib.suppress(subprocess.CalledProcessError):
            repo.git(*arguments)
            return True
        self.history.append("  refused")
        return False

    def some_learning(self):
        """As a list, which is empty while there are none."""
        ids = [id for id in self.texts if id not in self.forgotten]
        chosen = self.random.sample(ids, min(1, len(ids)))
        self.history += [f"  {self.texts[id][0]}" for id in chosen]
        return chosen

    def learn(self, repo):
        if len(self.texts) - len(self.forgotten) < 4:  # so that the actions meet on the same learnings
            note = repo.open().learn(f"Note {self.name()}", anchors=["auth/tokens.py::refresh_token"])
            self.texts[note.id] = [note.content]

    def edit(self, repo):
        for id in self.some_learning():
            edited = repo.open().learnings.edit(id, f"Edit {self.name()}")
            self.texts[id].append(edited.content)
            (self.privately_edited.add if edited.origin == "local" else self.privately_edited.discard)(id)

    def share(self, repo):
        for id in self.some_learning():
            self.wrote(repo.open().learnings.share(id))

    def confirm(self, repo):
        for id in self.some_learning():
            self.wrote(repo.open().learnings.confirm(id))

    def retire(self, repo):
        for id in self.some_learning():
            self.wrote(repo.open().learnings.retire(id))
            self.retired.add(id)

    def wrote(self, learning):
        if learning.origin == "shared" and learning.content == self.texts[learning.id][-1]:
            self.privately_edited.discard(learning.id)

    def forget(self, repo):
        for id in self.some_learning():
            self.forgotten.add(repo.open().learnings.forget(id).id)

    def change_code(self, repo):
        repo.edit("auth/tokens.py", "session.revoked", f"session.revoked or {self.name()}")

    def commit(self, repo):
        self.git(repo, "add", "-A", "--sparse")
        self.git(repo, "commit", "-qm", self.name())

    def branch(self, repo):
        self.branches.append(self.name())
        self.git(repo, "switch", "-qc", self.branches[-1], self.random.choice(["HEAD", self.branches[0]]))

    def switch(self, repo):
        self.git(repo, "switch", "-q", self.random.choice(self.branches))

    def merge(self, repo):
        side = self.random.choice(["-Xours", "-Xtheirs"])
        if not self.git(repo, "merge", "-q", "--no-edit", side, self.random.choice(self.branches)):
            self.git(repo, "merge", "--abort")

    def stash(self, repo):
        self.git(repo, "stash", self.random.choice(["-q", "-qu", "-qa"]))

    def pop(self, repo):
        if not self.git(repo, "stash", "pop", "-q") and repo.git("ls-files", "--unmerged"):
            self.git(repo, "reset", "-q", "--hard")

    def clean(self, repo):
        self.git(repo, "clean", "-xfdq")

    def sparse(self, repo):
        self.git(repo, "sparse-checkout", *self.random.choice([["set", "auth"], ["disable"]]))

    def add_worktree(self, repo):
        self.branches.append(name := self.name())
        if self.git(repo, "worktree", "add", "-q", f"../{name}"):
            self.roots.append(repo.root.with_name(name))

    def move(self, repo):
        """A worktree or the main checkout is renamed. Git is told only after the next thing was learned."""
        moved = repo.root.rename(repo.root.with_name(self.name()))
        self.roots[self.roots.index(repo.root)] = moved
        with Repo(self.random.choice(self.roots), git=False) as anywhere:
            self.edit(anywhere)
        self.git(Repo(self.roots[0], git=False), "worktree", "repair", *map(str, self.roots[1:]))

    def remove_worktree(self, repo):
        if repo.root != self.roots[0]:
            self.roots.remove(repo.root)
            self.git(Repo(self.roots[0], git=False), "worktree", "remove", "--force", str(repo.root))


@pytest.mark.parametrize("seed", range(int(os.environ.get("PALACE_TEST_SEEDS", "3"))))
def test_a_walk_loses_nothing_and_revives_nothing(shop, seed):
    walk = Walk(shop, seed)
    for action in (walk.learn, walk.branch, walk.learn, walk.share, walk.commit):
        with Repo(shop.root, git=False) as repo:
            walk.history.append(action.__name__)
            action(repo)
    for _ in range(STEPS):
        walk.step()
        if walk.random.random() < 0.4:  # often, git does several things before we next look
            walk.check(walk.random.choice(walk.roots))
    for root in walk.roots:
        walk.check(root)
