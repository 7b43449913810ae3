/** One repository in the window: its commands, its settings, and what `palace` last said of it. */

import { basename, join } from "node:path";
import * as vscode from "vscode";
import { type Learning, messageOf, run, type Settings, type Status } from "./palace";
import { Searcher } from "./searcher";

/** What a project needs from its connection. */
export interface Host {
  readonly program: string;
  status(root: vscode.Uri): Promise<Status>;
  changed(): void;
}

export class Project implements vscode.Disposable {
  state: "checking" | "up to date" | "stale" | "scanning" | "failed" = "checking";
  problem = "";
  inDoubt: Learning[] = [];
  readonly searcher: Searcher;
  private own: Settings | undefined;
  private queue: Promise<void> = Promise.resolve();
  private readonly queued = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: Host,
    readonly folder: vscode.Uri,
    readonly root: string,
  ) {
    this.searcher = new Searcher(host.program, root);
  }

  get name(): string {
    return basename(this.root);
  }

  /** `.palace/palace.jsonc` comes first, then VS Code's settings, then their defaults. */
  get settings(): { autoSync: boolean; delay: number; limit: number; highlightPack: boolean } {
    const editor = vscode.workspace.getConfiguration("mindPalace", this.folder);
    const own = this.own;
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
    return JSON.parse(await run(this.host.program, ["--root", this.root, "--json", ...args], this.root));
  }

  /** Updates the status. If the index is stale and the settings allow it, a scan follows. */
  check(): Promise<void> {
    return this.inTurn("check", async () => {
      const isFirst = !this.own; // the context pack may be older than the index
      await this.readStatus();
      if ((this.state === "stale" || isFirst) && this.settings.autoSync) {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => void this.scan(), this.settings.delay);
      }
    });
  }

  /** Updates the index, and then the context pack. */
  scan(): Promise<void> {
    clearTimeout(this.timer);
    return this.inTurn("scan", async () => {
      this.state = "scanning";
      this.host.changed();
      await this.json("scan");
      await this.json("collect");
      await this.readStatus();
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.searcher.dispose();
  }

  private async readStatus(): Promise<void> {
    const status = await this.host.status(vscode.Uri.file(this.root));
    if ("problem" in status) {
      throw new Error(status.problem);
    }
    this.own = status.settings;
    this.inDoubt = status.in_doubt.sort((one, other) => Number(one.minor) - Number(other.minor));
    this.state = status.is_up_to_date ? "up to date" : "stale";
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
        this.host.changed();
      });
    }
    return this.queue;
  }
}
