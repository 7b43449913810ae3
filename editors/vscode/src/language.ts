/** The client of `palace lsp`. It asks for a learning's text itself, where other editors open a draft. */

import * as vscode from "vscode";
import { LanguageClient, type Location } from "vscode-languageclient/node";
import { messageOf } from "./palace";

const NOTE = "palace.note";

type Rows = [uri: string, first: number, last: number];

export function languageClient(program: string): LanguageClient {
  const client: LanguageClient = new LanguageClient(
    "mindPalace",
    "Mind Palace",
    { command: program, args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { isExtension: true },
      markdown: { isTrusted: false, supportHtml: false },
      middleware: {
        executeCommand: async (command, args, next) => {
          switch (command) {
            case "palace.show":
              return showHover(args[1], args[2]);
            case "palace.senders":
              return showSenders(client, args[0], args[1], await next(command, args));
            case NOTE:
              return note(client, args as Rows, (text) => next(command, [...args, text]));
            default:
              return next(command, args);
          }
        },
      },
    },
  );
  return client;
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

/** `store` gives "refused" unless the server has the text, as a learning or as a draft. */
async function note(client: LanguageClient, [uri, first, last]: Rows, store: (text: string) => unknown) {
  const covered = await client.sendRequest<string | null>("palace/coverage", { uri, first, last });
  if (!covered) {
    throw new Error("This file is in no project. Save it in a git repository, or run `palace init`.");
  }
  const prompt = messageOf(`What should be remembered about ${covered}?`);
  const text = await vscode.window.showInputBox({ prompt, ignoreFocusOut: true });
  if (!text?.trim()) {
    return;
  }
  let cause = "";
  try {
    const outcome = await store(text);
    if (outcome === "unsaved") {
      void offerToSave(vscode.Uri.parse(uri));
    }
    if (outcome !== "refused") {
      return;
    }
  } catch (error) {
    cause = ` ${messageOf(error)}`;
  }
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: text }));
  void vscode.window.showErrorMessage(`The learning was not stored, so its text is in a new tab.${cause}`);
}

async function offerToSave(file: vscode.Uri): Promise<void> {
  const offer = "These lines are not saved. Your text is kept, and becomes a learning when they are.";
  if (await vscode.window.showWarningMessage(offer, "Save the File")) {
    await vscode.workspace.save(file);
  }
}

async function showSenders(client: LanguageClient, uri: string, line: number, found: Location[]) {
  const places = found.map((place) => client.protocol2CodeConverter.asLocation(place));
  const handler = new vscode.Position(line - 1, 0);
  await vscode.commands.executeCommand(
    "editor.action.showReferences",
    vscode.Uri.parse(uri),
    handler,
    places,
  );
}

async function showHover(line: number, character: number): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor) {
    editor.selection = new vscode.Selection(line, character, line, character);
    await vscode.commands.executeCommand("editor.action.showHover");
  }
}
