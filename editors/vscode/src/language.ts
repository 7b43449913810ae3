/** The client of `palace lsp`. It asks for a learning's text itself, where other editors open a draft. */

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { messageOf } from "./palace";

const NOTE = "palace.note";

export function languageClient(program: string, learningsChanged: () => void): LanguageClient {
  return new LanguageClient(
    "mindPalace",
    "Mind Palace",
    { command: program, args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { healOnSave: false }, // the extension heals, by its own settings
      markdown: { isTrusted: false, supportHtml: false },
      middleware: {
        executeCommand: async (command, args, next) => {
          if (command === "palace.show") {
            return showHover(args[1], args[2]);
          }
          await (command === NOTE ? note((text) => next(command, [...args, text])) : next(command, args));
          learningsChanged();
        },
      },
    },
  );
}

export async function noteOnSelection(client: LanguageClient): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") {
    throw new Error("A learning is about saved code. Open a file of the project, or save this one there.");
  }
  if (!client.isRunning()) {
    throw new Error("The language server is not running. Run “Mind Palace: Restart”.");
  }
  const { start, end } = editor.selection;
  const last = end.line > start.line && end.character === 0 ? end.line - 1 : end.line;
  await vscode.commands.executeCommand(NOTE, editor.document.uri.toString(), start.line, last);
}

/** `store` gives true once the server has the text, as a learning or as a draft. */
async function note(store: (text: string) => unknown): Promise<void> {
  const text = await vscode.window.showInputBox({
    prompt: "What should be remembered?",
    ignoreFocusOut: true,
  });
  if (!text?.trim()) {
    return;
  }
  let cause = "";
  try {
    if (await store(text)) {
      return;
    }
  } catch (error) {
    cause = ` ${messageOf(error)}`;
  }
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: text }));
  void vscode.window.showErrorMessage(`The learning was not stored, so its text is in a new tab.${cause}`);
}

async function showHover(line: number, character: number): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor) {
    editor.selection = new vscode.Selection(line, character, line, character);
    await vscode.commands.executeCommand("editor.action.showHover");
  }
}
