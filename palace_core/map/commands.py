"""How to run and test a project, from its task files and the conventions of its tools. Nothing is run."""

import re
import shlex
from collections.abc import Iterator, Sequence

from palace_core.groups import grouped
from palace_core.index.reader import Reader
from palace_core.map.records import Landmark
from palace_core.review.docs.tasks import tasks_in

# For each purpose, the usual names of tasks, the likeliest first.
_TASKS = {
    "run": ("dev", "run", "start", "serve", "server", "up"),
    "test": ("test", "tests", "test:unit", "check", "spec"),
}
_RUNNERS = {"makefile": "make", "gnumakefile": "make", "justfile": "just", "composer.json": "composer"}
_PACKAGE_MANAGERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun run",
    "bun.lockb": "bun run",
}
# A file's name, what its text must have, and the commands that it implies for running and for testing.
_CONVENTIONS = (
    (r"manage\.py", "django", "python manage.py runserver", "python manage.py test"),
    (r"pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini", r"\[(tool[.:])?pytest", "", "pytest"),
    (r"Gemfile", r"""gem ["']rails["']""", "bin/rails server", ""),
    (r"Gemfile", "rspec", "", "bundle exec rspec"),
    (r"artisan", "", "php artisan serve", ""),
    (r"phpunit\.(dist\.)?xml(\.dist)?", "", "", "vendor/bin/phpunit"),
    (r"go\.mod", "", "", "go test ./..."),
    (r"Cargo\.toml", "", "", "cargo test"),
    (r"pom\.xml", r"(?s)\A(?!.*<modules>).*spring-boot-maven-plugin", "mvn spring-boot:run", ""),
    (r"pom\.xml", "", "", "mvn test"),
    (r"gradlew", "", "", "./gradlew test"),
    (r".*\.slnx?", "", "", "dotnet test"),
    (r"mix\.exs", "", "", "mix test"),
    (r"(docker-)?compose\.ya?ml", "", "docker compose up", ""),
)
_MOST = 4


def commands_for(purpose: str, reader: Reader, paths: Sequence[str]) -> tuple[Landmark, ...]:
    """Return commands to `run` or to `test`. `paths` are the files near the root, the shallowest first."""
    by_folder = grouped(paths, lambda path: path.rpartition("/")[0])
    found: dict[str, Landmark] = {}
    at_root: set[str] = set()
    for folder, files in by_folder.items():
        own = [*_tasks(purpose, reader, files), *_implied(purpose, reader, files)]
        for command in own:
            if not folder:
                at_root.add(command.name)
                found.setdefault(command.name, command)
            elif command.name not in at_root:  # the root's command covers the projects below it
                name = f"cd {shlex.quote(folder)} && {command.name}"
                found.setdefault(name, Landmark(name, command.path, command.line))
    return tuple(found.values())[:_MOST]


def _tasks(purpose: str, reader: Reader, paths: Sequence[str]) -> Iterator[Landmark]:
    for path in paths:
        name = path.rpartition("/")[2].lower()
        runner = _package_manager(reader, path) if name == "package.json" else _RUNNERS.get(name)
        text = (reader.text(path) or "") if runner or name.startswith("taskfile.") else ""
        if runner:
            tasks = [task for task, body in tasks_in(path, text).items() if "no test specified" not in body]
        else:
            runner, tasks = "task", re.findall(r"(?m)^  ([\w:-]+):$", text)
        wanted = _TASKS[purpose]
        chosen = [task for task in wanted if task in tasks][:1]
        for task in chosen or [task for task in tasks if task.rpartition(":")[2] in wanted[:2]][:2]:
            defined = re.search(rf'(?m)^\s*"?{re.escape(task)}"?\s*:', text)
            line = text.count("\n", 0, defined.end() if defined else 0) + 1
            yield Landmark(f"{runner} {shlex.quote(task)}", path, line)


def _package_manager(reader: Reader, manifest: str) -> str:
    for folder in (manifest.removesuffix("package.json"), ""):
        for lock, manager in _PACKAGE_MANAGERS.items():
            if reader.file(folder + lock):
                return manager
    return "npm run"


def _implied(purpose: str, reader: Reader, paths: Sequence[str]) -> Iterator[Landmark]:
    for name, mark, run, test in _CONVENTIONS:
        command = run if purpose == "run" else test
        for path in paths if command else ():
            if re.fullmatch(name, path.rpartition("/")[2]) and re.search(mark, reader.text(path) or ""):
                yield Landmark(command, path)
