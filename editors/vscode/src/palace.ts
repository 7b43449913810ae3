/** Finding the `palace` command, running it, and the parts of its JSON that are used here. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, relative } from "node:path";
import * as vscode from "vscode";
import which from "which";

const MAJOR = 2;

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

export interface Settings {
  auto_sync: boolean;
  auto_sync_delay: number;
  limit: number;
  from_project: string[];
}

/** The language server's answer to `palace/status`. */
export type Status =
  { settings: Settings; in_doubt: Learning[]; is_up_to_date: boolean } | { problem: string };

/** There is no `palace` that this extension can use. The message says what to do. */
export class Unusable extends Error {
  constructor(
    readonly summary: "not installed" | "wrong version",
    message: string,
  ) {
    super(message);
  }
}

/** The absolute path of a `palace` that this extension can use. Otherwise it throws `Unusable`. */
export async function findPalace(): Promise<string> {
  const setting = vscode.workspace.getConfiguration("mindPalace").get<string>("path") || "palace";
  const found = await findProgram(setting.replace(/^~(?=[/\\])/, () => homedir()));
  if (!found) {
    throw new Unusable(
      "not installed",
      `${setting} was not found. Run \`uv tool install .\` or \`pipx install .\` in a clone of Mind Palace, ` +
        "or set mindPalace.path to the command's full path.",
    );
  }
  const said = await run(found, ["--version"], homedir()).catch(messageOf);
  const major = Number(/^palace (\d+)\./.exec(said)?.[1]);
  if (major !== MAJOR) {
    const step = major > MAJOR ? "Update this extension" : "Run `palace update`";
    throw new Unusable(
      "wrong version",
      `${found} says “${said.trim().slice(0, 80)}”, and this extension needs palace ${MAJOR}.x. ` +
        `${step}, or set mindPalace.path.`,
    );
  }
  return found;
}

/** Only an absolute path, or a name in an absolute folder of `PATH`: a repository may not supply the program. */
async function findProgram(given: string): Promise<string | undefined> {
  if (isAbsolute(given) || basename(given) !== given) {
    return isAbsolute(given) ? ((await which(given, { nothrow: true })) ?? undefined) : undefined;
  }
  // On Windows, `which` looks in the current folder first.
  const folders = (process.env.PATH ?? "").split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  const isOnPath = (file: string) =>
    isAbsolute(file) && folders.some((folder) => isAbsolute(folder) && !relative(folder, dirname(file)));
  return (await which(given, { all: true, nothrow: true }))?.find(isOnPath);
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
