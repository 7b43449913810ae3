/** code-server with the built extension and a scratch home, and a Chromium window on it. */

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import which from "which";

const TOP = resolve(import.meta.dirname, "../../..");
const ADDRESS = "127.0.0.1:8765";
const PATIENCE = Number(process.env.PATIENCE ?? 180) * 1000;

const SOON = { timeout: 15_000 }; // for a step that is tried again
const noop = () => undefined;

export const PALACE = join(TOP, ".venv/bin/palace");
export const home = mkdtempSync(join(tmpdir(), "palace-extension-"));
const server = which.sync("code-server");
const env = { HOME: home, PATH: `${dirname(server)}:/usr/bin:/bin`, LANG: "C.UTF-8", PALACE_MODEL: "off" };

export function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

export function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8" });
}

export function configure({ "mindPalace.path": path, ...settings }) {
  write(join(home, ".local/share/code-server/Machine/settings.json"), { "mindPalace.path": path });
  write(join(home, ".local/share/code-server/User/settings.json"), {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "files.autoSave": "off",
    "git.enabled": false,
    "security.workspace.trust.startupPrompt": "never",
    "terminal.integrated.gpuAcceleration": "off",
    ...settings,
  });
}

export async function until(condition) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(300)) {
    if (await condition()) {
      return;
    }
  }
  throw new Error(`This never came true: ${condition}`);
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether an extension host has activated the extensions that wait for the end of its start. */
export function hasStartedUp() {
  const logs = join(home, ".local/share/code-server/logs");
  return readdirSync(logs, { recursive: true })
    .filter((file) => file.endsWith("remoteexthost.log"))
    .some((file) => readFileSync(join(logs, file), "utf8").includes("onStartupFinished"));
}

export async function openWindow(folder) {
  run(home, server, "--install-extension", join(TOP, "dist/mind-palace.vsix"));
  const options = ["--auth=none", `--bind-addr=${ADDRESS}`, "--disable-telemetry", "--disable-update-check"];
  const child = spawn(server, options, { env, stdio: "ignore", detached: true });
  await until(() => fetch(`http://${ADDRESS}/healthz`).catch(() => false));
  const browser = await chromium.launch({ executablePath: which.sync("chromium"), env });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(PATIENCE);
  await page.goto(`http://${ADDRESS}/?folder=${encodeURIComponent(folder)}`);

  const see = async (selector, hasText) => {
    const found = page.locator(selector, { hasText }).filter({ visible: true }).first();
    await found.waitFor();
    return found;
  };
  const pick = async (typed, shown) => {
    const choice = page.locator(".quick-input-list .monaco-list-row", { hasText: shown }).first();
    // The list lacks the commands of an extension that is still being loaded, and closes if an editor opens.
    await until(async () => {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(typed, SOON).catch(noop);
      return choice.click(SOON).then(
        () => true,
        () => page.keyboard.press("Escape"),
      );
    });
  };
  return {
    page,
    see,
    command: (title) => pick(`>${title}`, title),
    trust: async () => {
      await pick(">Manage Workspace Trust", "Manage Workspace Trust");
      await (await see(".workspace-trust-editor .monaco-button", /^Trust/)).click();
      await see(".workspace-trust-editor", "You trust this");
      await page.keyboard.press("Escape");
    },
    pick,
    /** Hovers until a text shows, since a hover gives only what is ready. */
    hover: (show, hasText) =>
      until(async () => {
        await page.keyboard.press("Escape");
        await show();
        const found = page.locator(".monaco-hover", { hasText }).filter({ visible: true }).first();
        return found.waitFor(SOON).then(() => true, noop);
      }),
    /** Opens `NAME`, `NAME:LINE` or `NAME:LINE:COLUMN`, and waits until keys would go there. */
    open: async (place) => {
      const [name, line] = place.split(":");
      await pick(place, name);
      await see(`.monaco-editor.focused[data-uri$="/${name}"]`);
      await see(".statusbar-item", line ? `Ln ${line},` : "Ln ");
    },
    answer: async (prompt, text) => {
      await see(".quick-input-message", prompt);
      await page.locator(".quick-input-box input").fill(text);
      await page.keyboard.press("Enter");
    },
    shoot: (name) => page.screenshot({ path: join(TOP, `dist/screenshots/${name}.png`) }),
    visit: (query) => page.goto(`http://${ADDRESS}/?${new URLSearchParams(query)}`),
    close: async () => {
      await browser.close();
      process.kill(-child.pid); // its whole group, since the command is only a launcher
      await until(() => !isRunning(-child.pid));
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
