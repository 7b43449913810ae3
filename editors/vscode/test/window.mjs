/** code-server with the built extension and a scratch home, and a Chromium window on it. */

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import which from "which";

const TOP = resolve(import.meta.dirname, "../../..");
const ADDRESS = "127.0.0.1:8765";
const PATIENCE = Number(process.env.PATIENCE ?? 180) * 1000;

export const PALACE = join(TOP, ".venv/bin/palace");
export const home = mkdtempSync(join(tmpdir(), "palace-extension-"));
const server = which.sync("code-server");
const env = { HOME: home, PATH: `${dirname(server)}:/usr/bin:/bin`, LANG: "C.UTF-8" };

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
    await page.keyboard.press("F1");
    await (await see(".quick-input-box input")).fill(typed);
    await (await see(".quick-input-list .monaco-list-row", shown)).click();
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
    open: (name) => pick(name, name.split(":")[0]),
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
      await sleep(2000);
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
