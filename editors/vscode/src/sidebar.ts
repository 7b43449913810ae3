/** The three trees. Labels and tooltips are plain strings, so a learning's Markdown stays text. */

import { statSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { type Learning, messageOf, type Room } from "./palace";
import type { Project } from "./project";
import type { Results } from "./searcher";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

export interface Subject {
  project: Project;
  learning: Learning;
}

export interface Row extends vscode.TreeItem {
  children?: () => Row[] | Promise<Row[]>;
  subject?: Subject;
}

export class Tree implements vscode.TreeDataProvider<Row> {
  private readonly emitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.emitter.event;

  constructor(private top: () => Row[] | Promise<Row[]> = () => []) {}

  show(top = this.top): void {
    this.top = top;
    this.emitter.fire();
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    try {
      return (await (row ? row.children?.() : this.top())) ?? [];
    } catch (error) {
      return [{ label: messageOf(error), iconPath: new vscode.ThemeIcon("error") }];
    }
  }
}

/** The rows of the only project, or else a row for each project. */
export function perProject(projects: Project[], rows: (project: Project) => Row[] | Promise<Row[]>) {
  const [only, another] = projects;
  return only && !another
    ? rows(only)
    : projects.map((project) => ({
        label: project.name,
        collapsibleState: Expanded,
        children: () => rows(project),
      }));
}

export async function roomRows(project: Project): Promise<Row[]> {
  const { rooms } = await project.json<{ rooms: Room[] }>("rooms");
  return rooms.map((room) => ({
    id: `${project.root} ${room.name}`,
    label: room.name,
    description: room.summary,
    tooltip: `${room.summary}\nFiles: ${room.files}`,
    iconPath: new vscode.ThemeIcon("layout"),
    collapsibleState: room.entry_points.length ? Collapsed : None,
    children: () => room.entry_points.map((path) => entryPoint(project.file(path), path)),
  }));
}

export function resultRows(project: Project, results: Results): Row[] {
  return results.rooms.map((room) => ({
    label: room.name,
    iconPath: new vscode.ThemeIcon("layout"),
    collapsibleState: Expanded,
    children: () =>
      room.matches.map((match) => {
        const file = project.file(match.filePath);
        const selection = new vscode.Range(match.lineNumber - 1, 0, match.lineNumber - 1, 0);
        return {
          label: `${basename(match.filePath)}:${match.lineNumber}`,
          description: match.symbol ?? match.filePath,
          tooltip: `${match.filePath}\n\n${match.snippet}`,
          resourceUri: file,
          command: { title: "Open", command: "vscode.open", arguments: [file, { selection }] },
        };
      }),
  }));
}

export function inDoubtRows(project: Project): Row[] {
  return project.inDoubt.map((learning) => {
    const places = learning.anchors.map((anchor) => anchor.symbol ?? anchor.path).join(", ");
    const verdict = learning.minor ? "minor drift" : learning.verdict;
    const subject = { project, learning };
    return {
      label: learning.content.replace(/\s+/g, " ").slice(0, 200),
      description: `${verdict} · ${places}`,
      tooltip: learning.content,
      iconPath: new vscode.ThemeIcon(learning.minor ? "info" : "warning"),
      contextValue: learning.verdict,
      command: { title: "Show the Change", command: "mindPalace.diff", arguments: [{ subject }] },
      subject,
    };
  });
}

function entryPoint(file: vscode.Uri, path: string): Row {
  const isFolder = statSync(file.fsPath, { throwIfNoEntry: false })?.isDirectory();
  return {
    label: path,
    resourceUri: file,
    iconPath: isFolder ? vscode.ThemeIcon.Folder : vscode.ThemeIcon.File,
    command: { title: "Open", command: isFolder ? "revealInExplorer" : "vscode.open", arguments: [file] },
  };
}
