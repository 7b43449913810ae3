/** A learning's change as a diff, from the code that was confirmed to today's, with its text beside it. */

import * as vscode from "vscode";
import type { Anchor, Learning } from "./palace";
import type { Project } from "./project";
import type { Subject } from "./sidebar";

export const SCHEME = "mind-palace";
const MOST_DIFFS = 5;

interface Hunk {
  path: string;
  /** Its first line in today's file, from 0. */
  start: number;
  lines: string[];
}

export class Diffs implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly comments = vscode.comments.createCommentController("mindPalace", "Mind Palace");
  private readonly texts = new Map<string, string>();
  private threads: (vscode.CommentThread & { subject: Subject })[] = [];
  private count = 0;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.query) ?? "Open this change again from “Learnings in Doubt”.";
  }

  async show(project: Project, id: string): Promise<void> {
    const learning = await project.json<Learning>("learnings", "show", "--", id);
    this.keepOnly([]);
    this.texts.clear();
    const changes = learning.anchors
      .filter((anchor) => anchor.diff || anchor.change)
      .flatMap((anchor) => {
        const hunks = hunksOf(anchor);
        const paths = hunks.length ? [...new Set(hunks.map((hunk) => hunk.path))] : [anchor.path];
        return paths.map((path) => ({ anchor, path, hunks: hunks.filter((hunk) => hunk.path === path) }));
      });
    for (const { anchor, path, hunks } of changes.slice(0, MOST_DIFFS)) {
      const today = await linesOf(project.file(path));
      const before = this.address(path, side(today, hunks, "+"));
      const after = this.address(path, side(today, hunks, "-"));
      const line = hunks[0] ? hunks[0].start + hunks[0].lines.findIndex((text) => text[0] !== " ") : 0;
      const selection = new vscode.Range(line, 0, line, 0);
      const author = { name: `Learning, ${learning.verdict}` };
      const comment = { author, body: learning.content, mode: vscode.CommentMode.Preview };
      const thread = Object.assign(this.comments.createCommentThread(after, selection, [comment]), {
        label: anchor.change,
        canReply: false,
        contextValue: learning.verdict,
        collapsibleState: vscode.CommentThreadCollapsibleState.Expanded,
        subject: { project, learning },
      });
      this.threads.push(thread);
      const title = `${anchor.symbol ?? anchor.path}: ${anchor.change}`;
      const options = { preview: changes.length === 1, selection };
      await vscode.commands.executeCommand("vscode.diff", before, after, title, options);
      const editor = vscode.window.visibleTextEditors.find((each) => each.document.uri.query === after.query);
      editor?.revealRange(selection, vscode.TextEditorRevealType.AtTop); // which leaves room for the text
    }
  }

  /** Takes away the text of each learning that is no longer among these. */
  keepOnly(learnings: Learning[]): void {
    const ids = new Set(learnings.map((learning) => learning.id));
    for (const thread of this.threads.filter((each) => !ids.has(each.subject.learning.id))) {
      thread.dispose();
    }
    this.threads = this.threads.filter((thread) => ids.has(thread.subject.learning.id));
  }

  dispose(): void {
    this.comments.dispose();
  }

  private address(path: string, text: string): vscode.Uri {
    const query = `${Date.now()}-${this.count++}`;
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
  }
}

/** The hunks in the order of their lines. That of a constant names its own file after the second `@@`. */
function hunksOf(anchor: Anchor): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of anchor.diff.split("\n")) {
    const header = /^@@ -\S+ \+(\d+)\S* @@(?: (.+?)::)?/.exec(line);
    if (header) {
      hunks.push({ path: header[2] ?? anchor.path, start: Math.max(Number(header[1]) - 1, 0), lines: [] });
    } else {
      hunks.at(-1)?.lines.push(line);
    }
  }
  return hunks.sort((one, other) => one.start - other.start);
}

/** The hunks without their added or their removed lines, amid today's file, so that lines keep their numbers. */
function side(today: string[], hunks: Hunk[], without: "+" | "-"): string {
  const parts: string[][] = [];
  let next = 0;
  for (const hunk of hunks) {
    parts.push(Array.from({ length: hunk.start - next }, (_, offset) => today[next + offset] ?? ""));
    parts.push(hunk.lines.filter((line) => line[0] !== without).map((line) => line.slice(1)));
    next = Math.max(next, hunk.start) + hunk.lines.filter((line) => line[0] !== "-").length;
  }
  return [...parts.flat(), ...today.slice(next)].join("\n");
}

async function linesOf(uri: vscode.Uri): Promise<string[]> {
  try {
    return (await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri })).split(
      /\r\n?|\n/,
    );
  } catch {
    return []; // it is gone, or is a folder
  }
}
