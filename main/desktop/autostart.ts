// Login items as files. Electron has none for Linux, and on macOS its own cannot pass arguments.
import { join } from 'node:path';
import type { Environment } from '../../core/rules/values';
import { userHome } from '../../core/store/files/home';
import { removeFile, writeAtomic } from '../../core/store/files/write';
import { APP_ID } from '../service/channels/node-notifier';

const withHome = ({ TIDEMARK_HOME: home }: Environment, command: readonly string[]): readonly string[] =>
  home ? ['/usr/bin/env', `TIDEMARK_HOME=${home}`, ...command] : command;

/** The Desktop Entry specification quotes an argument, then escapes the whole value again. */
const quoteForExec = (arg: string): string =>
  `"${arg.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n');

/** An undefined command removes the entry. */
export function setAutostartEntry(env: Environment, command: readonly string[] | undefined): void {
  const path = join(env.XDG_CONFIG_HOME || join(userHome(env), '.config'), 'autostart', 'tidemark.desktop');
  const exec = command && withHome(env, command).map(quoteForExec).join(' ');
  if (exec) writeAtomic(path, `[Desktop Entry]\nType=Application\nName=Tidemark\nExec=${exec}\nTerminal=false\n`);
  else removeFile(path);
}

const xmlString = (text: string): string => `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`;

export function setLaunchAgent(env: Environment, command: readonly string[] | undefined): void {
  const path = join(userHome(env), 'Library', 'LaunchAgents', `${APP_ID}.plist`);
  const plist =
    command &&
    `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key>${xmlString(APP_ID)}
<key>ProgramArguments</key><array>${withHome(env, command).map(xmlString).join('')}</array>
<key>RunAtLoad</key><true/>
</dict></plist>
`;
  if (plist) writeAtomic(path, plist);
  else removeFile(path);
}
