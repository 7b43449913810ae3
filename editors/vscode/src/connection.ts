/** All that runs while there is a usable `palace`: the projects, the language server, and their watchers. */

import { sep } from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { languageClient } from "./language";
import { PACK } from "./pack";
import { messageOf } from "./palace";
import { Project } from "./project";

export class Connection {
  readonly projects: Project[] = [];
  readonly client: LanguageClient;
  private readonly watchers: vscode.Disposable[] = [];

  constructor(
    private readonly program: string,
    private readonly changed: () => void,
  ) {
    this.client = languageClient(program, () => this.check());
  }

  async start(): Promise<void> {
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      const project = await Project.of(this.program, folder.uri, this.changed).catch((error) => {
        void vscode.window.showWarningMessage(messageOf(`Mind Palace: ${messageOf(error)}`));
      });
      if (project && !this.projects.some((known) => known.root === project.root)) {
        this.projects.push(project);
        this.watch(project, ".palace/palace.jsonc", () => project.reloadSettings());
        this.watch(project, ".palace/learnings/*.jsonc", () => project.check());
        this.watch(project, PACK, this.changed);
      }
    }
    this.changed();
    await this.client.start();
    for (const project of this.projects) {
      void (project.settings.autoSync ? project.heal() : project.check());
    }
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

  check(): void {
    for (const project of this.projects) {
      void project.check();
    }
  }

  async stop(): Promise<void> {
    vscode.Disposable.from(...this.watchers, ...this.projects).dispose();
    await this.client.dispose().catch(() => undefined); // it may have died already
  }

  private watch(project: Project, glob: string, react: () => unknown): void {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(project.root, glob));
    this.watchers.push(
      watcher,
      watcher.onDidChange(react),
      watcher.onDidCreate(react),
      watcher.onDidDelete(react),
    );
  }
}
