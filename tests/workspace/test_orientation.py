"""The map opens with what a newcomer asks."""

SHOP = {
    "README.md": "# Shop\n\nA shop that sells pets to people.\n",
    "Makefile": "run:\n\tflask run\n\ntest:\n\tpytest\n",
    "requirements.txt": "Flask==3.0\npsycopg==3.1\n",
    "web/package.json": '{"scripts": {"dev": "vite", "test": "echo no test specified"}}',
    "web/pnpm-lock.yaml": "lockfileVersion: 9\n",
    "web/api.js": 'export const load = () => fetch("/pets/1");\n',
    "shop/big.py": "def unused():\n    pass\n" * 40,
    "shop/site.py": """\
from flask import Flask

app = Flask(__name__)

@app.get("/pets/<id>")
def show(id):
    return query("SELECT name FROM pets WHERE id = ?")

def main():
    app.run()
""",
    "db/schema.sql": "CREATE TABLE owners (id int);\nCREATE TABLE pets (id int, name text);\n",
}


def test_the_map_opens_with_the_stack_the_commands_and_what_is_served(repo):
    found = repo.write(SHOP).open().map()
    opening = found.orientation
    assert (opening.summary, opening.stack) == ("A shop that sells pets to people.", ("Flask", "PostgreSQL"))
    assert [(command.name, command.line) for command in opening.run] == [
        ("make run", 1),
        ("cd web && pnpm dev", 1),
    ]
    assert [(command.name, command.line) for command in opening.test] == [("make test", 4)]
    assert [(start.path, start.name) for start in opening.starts] == [("shop/site.py", "main")]
    assert [(group.name, group.count) for group in opening.routes] == [("/pets", 1)]
    assert [model.name for model in opening.models] == ["pets", "owners"]
    rooms = {room.name: room for room in found.rooms}
    assert (rooms["shop"].entry_points[1], rooms["shop"].routes) == ("shop/site.py", 1)
    assert [use.name for use in rooms["web"].uses] == ["shop"]
    assert repo.run("map").stdout.startswith("A shop that sells pets to people.\n  stack     Python, Flask")


def test_a_folder_of_code_is_not_called_after_the_translations_inside_it(repo):
    code = {
        f"shop/repos/{name}.py": f"class {name.title()}:\n    pass\n"
        for name in ("pets", "toys", "vets", "pens")
    }
    seeds = {f"shop/repos/seed/locales/{first}{second}.json": "{}" for first in "abcde" for second in "abcde"}
    others = {f"shop/web/{name}.py": "def show():\n    pass\n" for name in "abcd"}
    assert repo.write(code | seeds | others).open().room("repos").summary.startswith("Data access: ")


def test_a_tasks_name_is_quoted_in_its_command(repo):
    repo.write({"package.json": {"scripts": {"a; touch b #:dev": "vite"}}})
    assert [command.name for command in repo.open().orientation().run] == ["npm run 'a; touch b #:dev'"]
