"""Running each real client against the scripted model, with an empty environment and a scratch home."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.support import PALACE

INSTALLED = Path(os.environ.get("CLIENTS_FOLDER") or Path(__file__).parent, "node_modules/.bin")
KEY = "dummy"


class Driver:
    name = program = ""

    def __init__(self, repo, home, model):
        self.repo, self.home, self.model = repo, home, model
        self.log = home / "sent.jsonl"
        launcher = home / "bin/palace"
        launcher.parent.mkdir(exist_ok=True)
        # All that the client sends to the hook and the server is kept, in order.
        log = shlex.quote(str(self.log))
        launcher.write_text(f'#!/bin/sh\n{{ tee -a {log}; echo >> {log}; }} | {shlex.join(PALACE)} "$@"\n')
        launcher.chmod(0o755)
        self.launcher = (str(launcher),)
        node = Path(shutil.which("node")).parent
        self.environment = {"HOME": str(home), "PATH": f"{launcher.parent}:{node}:/usr/bin:/bin"}
        self.set_up()

    def write(self, name, content):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def play(self, script, *steps, folder=".", saying=""):
        self.model.scripts[script] = steps
        done = subprocess.run(
            [INSTALLED / self.program, *self.arguments(f"{saying} play({script})".strip())],
            cwd=self.repo.root / folder,
            env=self.environment | {"PWD": str((self.repo.root / folder).resolve())},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0 and len(steps) in self.model.requests[script], done.stdout + done.stderr
        return done

    def sent(self):
        return [json.loads(line) for line in self.log.read_text().splitlines() if line]


class ClaudeCode(Driver):
    name, program = "claude-code", "claude"

    def set_up(self):
        self.environment |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def arguments(self, prompt):
        return ["-p", prompt, "--allowedTools", "Read,Edit,Bash,Agent,EnterWorktree,mcp__mind-palace"]

    def shell(self, command):
        return "Bash", {"command": command}

    def tool(self, tool, /, **arguments):
        return f"mcp__mind-palace__{tool}", arguments

    def subagent(self, script, *steps, **options):
        self.model.scripts[script] = steps
        task = {"description": "Look", "prompt": f"play({script})", "subagent_type": "general-purpose"}
        return [("Agent", {**task, "run_in_background": False, **options})]


class Codex(Driver):
    name = program = "codex"

    def set_up(self):
        self.environment["MOCK_KEY"] = KEY
        self.write(
            ".codex/config.toml",
            f"""model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "{self.model.url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects."{self.repo.root}"]
trust_level = "trusted"
""",
        )

    def arguments(self, prompt):
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", prompt]

    def shell(self, command, **options):
        return "exec", f"text(await tools.exec_command({json.dumps({'cmd': command, **options})}))"

    def tool(self, tool, /, **arguments):
        return "exec", f"text(await tools.mcp__mind_palace__{tool}({json.dumps(arguments)}))"

    def subagent(self, script, *steps):
        self.model.scripts[script] = steps
        task = {"task_name": script, "message": f"play({script})", "fork_turns": "none"}
        return [("collaboration.spawn_agent", task), ("collaboration.wait_agent", {"timeout_ms": 120_000})]


class Copilot(Driver):
    name = program = "copilot"

    def set_up(self):
        self.environment |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": self.model.url,
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }
        self.write(".copilot/config.json", {"trustedFolders": [str(self.repo.root)]})

    def arguments(self, prompt):
        return ["-p", prompt, "--allow-all-tools"]

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def tool(self, tool, /, **arguments):
        return f"mind-palace-{tool}", arguments

    def subagent(self, script, *steps):
        self.model.scripts[script] = steps
        task = {"name": script, "description": "Look", "prompt": f"play({script})", "mode": "sync"}
        return [("task", {**task, "agent_type": "general-purpose"})]


class Gemini(Driver):
    name = program = "gemini"

    def set_up(self):
        self.environment |= {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}
        self.write(".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}})
        self.write(".gemini/trustedFolders.json", {str(self.repo.root): "TRUST_FOLDER"})

    def arguments(self, prompt):
        return ["-m", "gemini-2.5-pro", "--yolo", "-p", prompt]

    def shell(self, command, **options):
        return "run_shell_command", {"command": command, **options}

    def tool(self, tool, /, **arguments):
        return f"mcp_mind-palace_{tool}", {**arguments, "wait_for_previous": True}

    def subagent(self, script, *steps):
        self.model.scripts[script] = (*steps, ("complete_task", {"result": {"response": "Done."}}))
        return [("invoke_agent", {"agent_name": "generalist", "prompt": f"play({script})"})]


class Opencode(Driver):
    name = program = "opencode"

    def set_up(self):
        provider = {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1", "apiKey": KEY}}}
        self.write(".config/opencode/opencode.json", {"provider": provider, "autoupdate": False})
        # Without the second, it tries for a minute to install its own package for plugins.
        self.environment |= {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}

    def arguments(self, prompt):
        return ["run", "-m", "anthropic/claude-sonnet-4-5", prompt]

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def tool(self, tool, /, **arguments):
        return f"mind-palace_{tool}", arguments

    def subagent(self, script, *steps):
        self.model.scripts[script] = steps
        return [("task", {"description": "Look", "prompt": f"play({script})", "subagent_type": "general"})]
