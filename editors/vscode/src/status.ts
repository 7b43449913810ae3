/** The status bar item. */

import * as vscode from "vscode";
import type { Project } from "./project";

const LOOKS = {
  checking: ["$(loading~spin)", "Comparing the index with the files."],
  fresh: ["$(check)", "The index matches the files."],
  stale: ["$(history)", "Files have changed since the last scan. Click to heal."],
  scanning: ["$(sync~spin)", "Updating the index and the context pack."],
  failed: ["$(error)", "Click to try again."],
} as const;

export function showStatus(item: vscode.StatusBarItem, project: Project | undefined): void {
  if (!project) {
    item.hide();
    return;
  }
  const [icon, meaning] = LOOKS[project.state];
  const waiting = project.waiting.length ? `, ${project.waiting.length} to review` : "";
  item.text = `${icon} Palace: ${project.state}${waiting}`;
  item.tooltip = `${project.name}: ${project.state === "failed" ? `${project.problem} ` : ""}${meaning}`;
  item.command = "mindPalace.heal";
  const needsCare = project.state === "stale" || project.state === "failed";
  item.backgroundColor = needsCare ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  item.show();
}
