/** The status bar item. */

import * as vscode from "vscode";
import type { Unusable } from "./palace";
import type { Project } from "./project";

const LOOKS = {
  checking: ["$(loading~spin)", "Comparing the index with the files."],
  "up to date": ["$(check)", "The index matches the files."],
  stale: ["$(history)", "Files have changed since the last scan. Click to scan."],
  scanning: ["$(sync~spin)", "Updating the index and the context pack."],
  failed: ["$(error)", "Click to try again."],
} as const;

/** Shows a project's state or, if there is no usable `palace`, what to do about that. */
export function showStatus(item: vscode.StatusBarItem, project?: Project, unusable?: Unusable): void {
  if (unusable) {
    item.text = `$(error) Palace: ${unusable.summary}`;
    item.tooltip = `${unusable.message} Click to look again.`;
    item.command = "mindPalace.restart";
  } else if (project) {
    const [icon, meaning] = LOOKS[project.state];
    const inDoubt = project.inDoubt.length ? `, ${project.inDoubt.length} in doubt` : "";
    item.text = `${icon} Palace: ${project.state}${inDoubt}`;
    item.tooltip = `${project.name}: ${project.state === "failed" ? `${project.problem} ` : ""}${meaning}`;
    item.command = inDoubt && project.state === "up to date" ? "mindPalace.review.focus" : "mindPalace.heal";
  } else {
    item.hide();
    return;
  }
  const needsCare = unusable || project?.state === "stale" || project?.state === "failed";
  item.backgroundColor = needsCare ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  item.show();
}
