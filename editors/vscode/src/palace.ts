/** Finding the `palace` command, running it, and the parts of its JSON that are used here. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, isAbsolute } from "node:path";
import * as vscode from "vscode";
import which from "which";

const MAJOR = 2;
const LEAST_MINOR = 0;

export interface Anchor {
  path: string;
  symbol: string | null;
  line_start: number | null;
  change: string;
  diff: string;
}

export interface Learning {
  id: string;
  content: string;
  verdict: string;
  minor: boolean;
  anchors: Anchor[];
}

export interface Room {
  name: string;
  summary: string;
  files: number;
  entry_points: string[];
}

export interface Status {
  root: string;
  settings: { auto_sync: boolean; auto_sync_delay: number; limit: number; from_project: string[] } | null;
}

/** The absolute path of a `palace` that this extension can use. Otherwise it throws what to do. */
export async function findPalace(): Promise<string> {
  const setting = vscode.workspace.getConfiguration("mindPalace").get<string>("path") || "palace";
  const given = setting.replace(/^~(?=[/\\])/, () => homedir());
  // A relative path would let a repository supply the program.
  const found = isAbsolute(given) || basename(given) === given ? await which(given, { nothrow: true }) : null;
  if (!found || !isAbsolute(found)) {
    throw new Error(
      `${setting} was not found. Install Mind Palace, or set mindPalace.path to its full path.`,
    );
  }
  const said = await run(found, ["--version"], homedir()).catch(messageOf);
  const [, major, minor] = /^palace (\d+)\.(\d+)/.exec(said) ?? [];
  if (Number(major) !== MAJOR || Number(minor) < LEAST_MINOR) {
    const step = Number(major) > MAJOR ? "Update this extension" : "Run `palace update`";
    throw new Error(
      `${found} says “${said.trim().slice(0, 80)}”, and this extension needs palace ${MAJOR}.${LEAST_MINOR} ` +
        `or a later ${MAJOR}.x. ${step}, or set mindPalace.path.`,
    );
  }
  return found;
}

/** What a command prints. Exit code 1 is an answer, such as “stale”, and not a failure. */
export function run(program: string, args: string[], cwd: string): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, maxBuffer: 1 << 28 }, (error, output, complaint) => {
      if (error && !(error.code === 1 && output)) {
        reject(
          new Error(
            complaint
              .trim()
              .split("\n")
              .at(-1)
              ?.replace(/^error: /, "") || error.message,
          ),
        );
      } else {
        resolve(output);
      }
    }).stdin?.end();
  });
}

/** An error as text for a notification, in which `[text](command:…)` would become a link. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll("](", "] (");
}
