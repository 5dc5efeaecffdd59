// Starts `rulelang lsp` for .rules files.

const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function program() {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const chosen = vscode.workspace.getConfiguration("rulelang").get("path");
  if (chosen) return folder && /[\\/]/.test(chosen) ? path.resolve(folder, chosen) : chosen;
  if (!folder || !vscode.workspace.isTrusted) return "rulelang";
  const own = path.join(folder, ".venv", process.platform === "win32" ? "Scripts/rulelang.exe" : "bin/rulelang");
  return fs.existsSync(own) ? own : "rulelang";
}

async function deactivate() {
  const old = client;
  client = undefined;
  await old?.dispose().catch(() => {}); // one that never started cannot be stopped
}

async function restart() {
  await deactivate();
  const command = program();
  // Windows looks for a program in the working folder first, so that is never a folder that is not trusted.
  const options = vscode.workspace.isTrusted ? {} : { cwd: __dirname };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rulelang" }));
  client = new LanguageClient("rulelang", "rulelang", { command, args: ["lsp"], options }, { documentSelector });
  try {
    await client.start();
  } catch {
    const advice = `"${command} lsp" did not start. Install rulelang with its editor extra, or say where it is.`;
    vscode.window.showErrorMessage(advice, "Open settings").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "rulelang.path");
    });
  }
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("rulelang.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulelang.path") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
