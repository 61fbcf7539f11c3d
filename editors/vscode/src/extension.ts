// Starts `ludex lsp`, which does all but the highlighting.
import { window, workspace, type ExtensionContext, type FileSystemWatcher } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(fileEvents: FileSystemWatcher): Promise<void> {
  const command = workspace.getConfiguration("ludex").get("program", "ludex");
  const documentSelector = ["ludex", "kif"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const options = { documentSelector, synchronize: { fileEvents } };
  client = new LanguageClient("ludex", "Ludex", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    void window.showErrorMessage("Ludex could not be started. Set ludex.program to its path.");
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

export async function activate(context: ExtensionContext): Promise<void> {
  // An included file may change while no editor shows it.
  const watcher = workspace.createFileSystemWatcher("**/*.{gdl,csv,tsv}");
  context.subscriptions.push(
    watcher,
    workspace.onDidChangeConfiguration(async (change) => {
      if (!change.affectsConfiguration("ludex.program")) return;
      await deactivate();
      await start(watcher);
    }),
  );
  await start(watcher);
}
