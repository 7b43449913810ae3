/** Highlighting the passages of the context pack that `palace collect` wrote. */

import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { Project } from "./project";

export const PACK = ".palace/outputs/context-pack.json";

interface Pack {
  goal: string;
  findings: { file?: string; detail?: string }[];
}

export function passageStyle(): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    borderColor: new vscode.ThemeColor("charts.purple"),
    borderStyle: "solid",
    borderWidth: "0 0 0 2px",
    overviewRulerColor: new vscode.ThemeColor("charts.purple"),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
}

export async function passagesIn(project: Project, file: vscode.Uri): Promise<vscode.Range[]> {
  try {
    const pack: Pack = JSON.parse(await readFile(project.file(PACK).fsPath, "utf8"));
    return pack.findings.flatMap((finding) => {
      const [, first, last] = /^lines (\d+)-(\d+)/.exec(finding.detail ?? "") ?? [];
      const isHere = first && finding.file && project.file(finding.file).fsPath === file.fsPath;
      return isHere ? [new vscode.Range(Number(first) - 1, 0, Number(last) - 1, 0)] : [];
    });
  } catch {
    return []; // there is no pack yet, or someone is editing it
  }
}
