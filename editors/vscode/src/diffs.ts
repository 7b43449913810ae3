/** A learning's change as a diff, from the code that was confirmed to today's. */

import * as vscode from "vscode";
import type { Learning } from "./palace";
import type { Project } from "./project";

export const SCHEME = "mind-palace";

/** Each side's text is in its own address, so nothing has to be kept. */
export const sides: vscode.TextDocumentContentProvider = {
  provideTextDocumentContent: (uri) => Buffer.from(uri.query, "base64url").toString(),
};

export async function showDiff(project: Project, id: string): Promise<void> {
  const learning = await project.json<Learning>("learnings", "show", "--", id);
  const changed = learning.anchors.filter((anchor) => anchor.diff || anchor.change);
  for (const anchor of changed.slice(0, 5)) {
    const side = (without: string, otherwise: string) => {
      const lines = anchor.diff.split("\n").filter((line) => !line.startsWith(without));
      const shown = lines.map((line) => (line.startsWith("@@") ? "⋯" : line.slice(1))).slice(1);
      const query = Buffer.from(anchor.diff ? shown.join("\n") : otherwise).toString("base64url");
      return vscode.Uri.from({ scheme: SCHEME, path: `/${anchor.path}`, query, fragment: without });
    };
    const title = `${anchor.symbol ?? anchor.path}: ${anchor.change}`;
    const options = { preview: changed.length === 1 };
    await vscode.commands.executeCommand(
      "vscode.diff",
      side("+", anchor.path),
      side("-", ""),
      title,
      options,
    );
  }
}
