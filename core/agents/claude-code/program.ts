import { join } from 'node:path';
import which from 'which';
import type { Environment } from '../../rules/values';
import { userHome } from '../../store/files/home';
import { listFolder, statIfExists } from '../../store/files/read';

const EDITORS = [
  '.vscode',
  '.vscode-insiders',
  '.vscode-oss',
  '.cursor',
  '.windsurf',
  '.vscode-server',
  '.cursor-server',
];

/** Newest first. An update removes the copy that a session ran. */
function editorsCopies(env: Environment): string[] {
  const file = process.platform === 'win32' ? 'claude.exe' : 'claude';
  return EDITORS.map((editor) => join(userHome(env), editor, 'extensions')).flatMap((folder) =>
    listFolder(folder)
      .filter((name) => name.startsWith('anthropic.claude-code-'))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(folder, name, 'resources', 'native-binary', file)),
  );
}

/** The `claude` on PATH. An editor's extension puts none there, so failing that, the one that the session ran. */
export function findProgram(env: Environment): string {
  const path = Object.entries(env).find(([name]) => /^PATH$/i.test(name))?.[1];
  if (path && which.sync('claude', { path, nothrow: true })) return 'claude';
  return [env.CLAUDE_CODE_EXECPATH, ...editorsCopies(env)].find((file) => file && statIfExists(file)) ?? 'claude';
}
