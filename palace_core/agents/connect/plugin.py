"""The plugin through which opencode runs the hook, since it has no hooks of the usual kind."""

import json
import re
from collections.abc import Sequence

_MARK = "// Written by `palace connect`, which replaces this file. It runs Mind Palace's hook for opencode."
_SOURCE = """
import { execFile } from "node:child_process";

const command = COMMAND;

export const MindPalace = async ({ directory }) => {
  const briefings = new Map();

  // Resolves to what the agent should be told, which is nothing if the hook fails.
  const hook = (event) =>
    new Promise((resolve) => {
      const child = execFile(command[0], command.slice(1), { timeout: 5000 }, (_, output) => {
        try {
          resolve(JSON.parse(output).hookSpecificOutput.additionalContext);
        } catch {
          resolve("");
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ client: "opencode", cwd: directory, ...event }));
    });

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (sessionID && !briefings.has(sessionID)) {
        briefings.set(sessionID, hook({ hook_event_name: "SessionStart", session_id: sessionID }));
      }
      const briefing = await briefings.get(sessionID);
      if (briefing) system.push(briefing);
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (!typed.length) return;
      const prompt = typed.map((part) => part.text).join("\\n");
      const advice = await hook({ hook_event_name: "UserPromptSubmit", session_id: sessionID, prompt });
      // The model reads a synthetic part, and the person is not shown it.
      const last = typed.at(-1);
      if (advice) parts.push({ ...last, id: `${last.id}p`, text: advice, synthetic: true });
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!["bash", "read", "edit", "write", "apply_patch"].includes(tool)) return;
      const advice = await hook({
        hook_event_name: "PostToolUse",
        session_id: sessionID,
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        tool_response: result.output,
      });
      if (advice) result.output += `\\n\\n${advice}`;
    },
  };
};
"""


def add(text: str, command: Sequence[str]) -> str:
    if remove(text).strip():
        raise ValueError("was not written by `palace connect`; move it out of the way")
    source = _MARK + _SOURCE.replace("COMMAND", json.dumps(list(command)))
    return text if text.replace("\r\n", "\n") == source else source


def remove(text: str) -> str:
    return "" if text.startswith(_MARK) else text


def command_in(text: str) -> tuple[str, ...]:
    """Return the words of the hook's command; none if this is not our plugin."""
    found = re.search(r"(?m)^const command = (\[.*\]);", text) if text.startswith(_MARK) else None
    return tuple(map(str, json.loads(found[1]))) if found else ()
