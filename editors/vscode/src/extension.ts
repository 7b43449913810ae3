/** Wires VS Code's commands, views and events to `palace`. It is never activated in an untrusted workspace. */

import * as vscode from "vscode";
import { Connection } from "./connection";
import { Diffs, SCHEME } from "./diffs";
import { noteOnSelection } from "./language";
import { passageStyle, passagesIn } from "./pack";
import { findPalace, messageOf, Unusable } from "./palace";
import type { Project } from "./project";
import { inDoubtRows, perProject, type Row, resultRows, roomRows, Tree } from "./sidebar";
import { showStatus } from "./status";

let connection: Connection | undefined;
let unusable: Unusable | undefined;
let restarting = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const { commands, window, workspace } = vscode;
  const status = window.createStatusBarItem("mindPalace.status", vscode.StatusBarAlignment.Left);
  const diffs = new Diffs();
  const style = passageStyle();
  const rooms = new Tree(() => perProject(connection?.projects ?? [], roomRows));
  const inDoubt = new Tree(() => perProject(connection?.projects ?? [], inDoubtRows));
  const results = new Tree();
  const resultsView = window.createTreeView("mindPalace.results", { treeDataProvider: results });
  const inDoubtView = window.createTreeView("mindPalace.review", { treeDataProvider: inDoubt });

  async function highlight(): Promise<void> {
    for (const editor of window.visibleTextEditors) {
      const project = connection?.projectOf(editor.document.uri);
      // Unsaved edits have moved the highlights along, and the pack does not know of those.
      if (!editor.document.isDirty) {
        const passages = project?.settings.highlightPack
          ? await passagesIn(project, editor.document.uri)
          : [];
        editor.setDecorations(style, passages);
      }
    }
  }

  function draw(): void {
    const learnings = connection?.projects.flatMap((project) => project.inDoubt) ?? [];
    inDoubtView.badge = { value: learnings.length, tooltip: `${learnings.length} in doubt` };
    void commands.executeCommand("setContext", "mindPalace.isUnusable", Boolean(unusable));
    showStatus(status, connection?.current, unusable);
    inDoubt.show();
    diffs.keepOnly(learnings);
    if (!connection || connection.projects.every((project) => project.state === "up to date")) {
      rooms.show(); // listing them scans, which a stale index may not want
    }
    void highlight();
  }

  function restart(): Promise<void> {
    restarting = restarting.then(async () => {
      await deactivate();
      unusable = undefined;
      try {
        connection = new Connection(await findPalace(), draw);
        await connection.start();
      } catch (error) {
        unusable = error instanceof Unusable ? error : undefined;
        void window.showWarningMessage(`Mind Palace: ${messageOf(error)}`, "Open Settings").then((chosen) => {
          return chosen && commands.executeCommand("workbench.action.openSettings", "mindPalace.path");
        });
      }
      draw();
    });
    return restarting;
  }

  async function connected(): Promise<Connection> {
    await restarting;
    if (!connection) {
      await findPalace(); // which says what is wrong
      await restart();
    }
    return connection ?? Promise.reject(new Error("It did not start."));
  }

  async function current(): Promise<Project> {
    const missing = "Open a git repository, or run `palace init` in this folder.";
    return (await connected()).current ?? Promise.reject(new Error(missing));
  }

  async function search(): Promise<void> {
    const project = await current();
    const query = await window.showInputBox({ prompt: `Search ${project.name}` });
    if (query?.trim()) {
      await commands.executeCommand("mindPalace.results.focus");
      const found = await window.withProgress({ location: { viewId: "mindPalace.results" } }, () =>
        project.searcher.search(query, project.settings.limit),
      );
      resultsView.description = found.index.complete ? query : `${query} (still indexing)`;
      results.show(() => (found.rooms.length ? resultRows(project, found) : [{ label: "Nothing matched." }]));
    }
  }

  async function collect(): Promise<void> {
    const project = await current();
    const goal = await window.showInputBox({ prompt: "What are you about to do?" });
    if (goal !== undefined) {
      type Pack = { passages: { path: string; line_start: number }[] };
      const [first] = (await project.json<Pack>("collect", `--goal=${goal}`)).passages;
      if (first) {
        const selection = new vscode.Range(first.line_start - 1, 0, first.line_start - 1, 0);
        await window.showTextDocument(project.file(first.path), { selection });
      }
      await highlight();
    }
  }

  async function openWorkbench(): Promise<void> {
    const [{ program }, { root }] = [await connected(), await current()];
    const location = vscode.TerminalLocation.Editor;
    const shellArgs = ["open", "--root", root];
    window.createTerminal({ name: "Mind Palace", shellPath: program, shellArgs, cwd: root, location }).show();
  }

  /** The language server makes every change to a learning, so that it can undo the last one. */
  function onLearning(command: string): (row: Row) => unknown {
    return ({ subject }) =>
      subject && commands.executeCommand(command, subject.project.file("").toString(), subject.learning.id);
  }

  const actions: Record<string, (row: Row) => unknown> = {
    search,
    collect,
    restart,
    heal: async () => (await current()).scan(),
    note: async () => noteOnSelection((await connected()).client),
    workbench: openWorkbench,
    diff: ({ subject }) => subject && diffs.show(subject.project, subject.learning.id),
    confirm: onLearning("palace.confirm"),
    edit: onLearning("palace.edit"),
    share: onLearning("palace.share"),
    retire: onLearning("palace.retire"),
    undo: () => connected().then(() => commands.executeCommand("palace.undo")),
  };
  context.subscriptions.push(
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(`mindPalace.${name}`, async (row: Row) => {
        try {
          await action(row);
        } catch (error) {
          void window.showErrorMessage(`Mind Palace: ${messageOf(error)}`);
        }
      }),
    ),
    status,
    style,
    diffs,
    resultsView,
    inDoubtView,
    window.registerTreeDataProvider("mindPalace.rooms", rooms),
    workspace.registerTextDocumentContentProvider(SCHEME, diffs),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("mindPalace")) {
        void (event.affectsConfiguration("mindPalace.path") ? restart() : highlight());
      }
    }),
    window.onDidChangeActiveTextEditor(() => showStatus(status, connection?.current, unusable)),
    window.onDidChangeVisibleTextEditors(highlight),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  const stopping = connection;
  connection = undefined;
  await stopping?.stop();
}
