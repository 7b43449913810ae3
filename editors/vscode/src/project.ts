/** One repository in the window: its commands, its settings, and what `palace` last said of it. */

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { type Learning, messageOf, run, type Status } from "./palace";
import { Searcher } from "./searcher";

export class Project implements vscode.Disposable {
  state: "checking" | "fresh" | "stale" | "scanning" | "failed" = "checking";
  problem = "";
  waiting: Learning[] = [];
  readonly searcher: Searcher;
  private queue: Promise<void> = Promise.resolve();
  private readonly queued = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  private constructor(
    readonly program: string,
    readonly folder: vscode.Uri,
    private status: Status,
    private readonly changed: () => void,
  ) {
    this.searcher = new Searcher(program, status.root);
  }

  /** Nothing for a folder that is neither in a git repository nor has `.palace/`: it is never indexed. */
  static async of(program: string, folder: vscode.Uri, changed: () => void): Promise<Project | undefined> {
    const status: Status = JSON.parse(await run(program, ["status", "--json"], folder.fsPath));
    const isProject = [".git", ".palace"].some((mark) => existsSync(join(status.root, mark)));
    return isProject ? new Project(program, folder, status, changed) : undefined;
  }

  get root(): string {
    return this.status.root;
  }

  get name(): string {
    return basename(this.root);
  }

  /** `.palace/palace.jsonc` comes first, then VS Code's settings, then their defaults. */
  get settings(): { autoSync: boolean; delay: number; limit: number; highlightPack: boolean } {
    const editor = vscode.workspace.getConfiguration("mindPalace", this.folder);
    const own = this.status.settings;
    const merged = <T>(field: string, value: T | undefined, key: string): T =>
      (own?.from_project.includes(field) ? value : editor.get<T>(key)) as T;
    return {
      autoSync: merged("auto_sync", own?.auto_sync, "autoSync"),
      delay: merged("auto_sync_delay", own?.auto_sync_delay, "autoSyncDelay"),
      limit: merged("limit", own?.limit, "searchLimit"),
      highlightPack: editor.get("highlightPack", true),
    };
  }

  file(path: string): vscode.Uri {
    return vscode.Uri.file(join(this.root, path));
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await run(this.program, ["--root", this.root, "--json", ...args], this.root));
  }

  reloadSettings(): Promise<void> {
    return this.inTurn("settings", async () => {
      this.status = await this.json<Status>("status");
    });
  }

  check(): Promise<void> {
    return this.inTurn("check", () => this.ask());
  }

  heal(): Promise<void> {
    return this.inTurn("heal", async () => {
      this.state = "scanning";
      this.changed();
      await this.json("scan");
      await this.json("collect");
      await this.ask();
    });
  }

  saved(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => void (this.settings.autoSync ? this.heal() : this.check()),
      this.settings.delay,
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.searcher.dispose();
  }

  private async ask(): Promise<void> {
    const recall = async (verdict: string) =>
      (await this.json<{ learnings: Learning[] }>("recall", "--verdict", verdict, "--limit=1000")).learnings;
    const waiting = [...(await recall("drifted")), ...(await recall("orphaned"))];
    this.waiting = waiting.sort((one, other) => Number(one.minor) - Number(other.minor));
    this.state = (await this.json<{ fresh: boolean }>("verify", "--fast")).fresh ? "fresh" : "stale";
  }

  /** Runs one job at a time. One that is already waiting is not added again. */
  private inTurn(name: string, job: () => Promise<void>): Promise<void> {
    if (!this.queued.has(name)) {
      this.queued.add(name);
      this.queue = this.queue.then(async () => {
        this.queued.delete(name);
        await job().catch((error) => {
          this.state = "failed";
          this.problem = messageOf(error);
        });
        this.changed();
      });
    }
    return this.queue;
  }
}
