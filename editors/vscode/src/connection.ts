/** All that runs while there is a usable `palace`: the projects, the language server, and their watchers. */

import { sep } from "node:path";
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { languageClient } from "./language";
import { PACK } from "./pack";
import type { Status } from "./palace";
import { type Host, Project } from "./project";

export class Connection implements Host {
  readonly projects: Project[] = [];
  readonly client: LanguageClient;
  private readonly listeners: vscode.Disposable[] = [];

  constructor(
    readonly program: string,
    readonly changed: () => void,
  ) {
    this.client = languageClient(program);
  }

  async start(): Promise<void> {
    this.listeners.push(
      // The server watches the files, the settings and the learnings, whichever program changes them.
      this.client.onNotification("palace/changed", ({ root }: { root: string }) => {
        void this.projects.find((project) => project.root === root)?.check();
      }),
      this.client.onDidChangeState(({ newState }) => newState === State.Stopped && this.check()),
    );
    await this.client.start();
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      // A folder that is neither in a git repository nor has `.palace/` has no root, and is never indexed.
      const root = await this.client.sendRequest<string | null>("palace/root", { uri: uri.toString() });
      if (root && !this.projects.some((known) => known.root === root)) {
        const project = new Project(this, uri, root);
        this.projects.push(project);
        const pack = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(root, PACK));
        const events = [pack.onDidChange, pack.onDidCreate, pack.onDidDelete];
        this.listeners.push(pack, ...events.map((listen) => listen(this.changed)));
        void project.check();
      }
    }
  }

  async status(root: vscode.Uri): Promise<Status> {
    if (this.client.state === State.Stopped) {
      return { problem: "The language server has stopped. If that lasts, run “Mind Palace: Restart”." };
    }
    return this.client.sendRequest("palace/status", { uri: root.toString() });
  }

  /** The innermost project that holds a file. */
  projectOf(file: vscode.Uri | undefined): Project | undefined {
    const holding = this.projects.filter((project) => file?.fsPath.startsWith(project.file("").fsPath + sep));
    return holding.sort((one, other) => other.root.length - one.root.length)[0];
  }

  /** The project of the active editor, or else the first. */
  get current(): Project | undefined {
    return this.projectOf(vscode.window.activeTextEditor?.document.uri) ?? this.projects[0];
  }

  private check(): void {
    for (const project of this.projects) {
      void project.check();
    }
  }

  async stop(): Promise<void> {
    vscode.Disposable.from(...this.listeners, ...this.projects).dispose();
    await this.client.dispose().catch(() => undefined); // it may have died already
  }
}
