import { type Command, type Flag, table } from './command';
import { GROUPS } from './commands';

const WIDTH = 100;

const SESSION = 'SESSION is a session’s id, the short id that "tidemark status" shows, or any part of its title.';

export const flagsOf = ({ flags }: Command): Record<string, Flag> => ({
  ...flags,
  json: { help: 'Give output that programs can read' },
});

const spelled = ([name, { value }]: [string, Flag]): string => `--${name}${value ? ` ${value}` : ''}`;

const wrapped = (text: string): string => text.replace(new RegExp(`(.{1,${WIDTH}})(?: |$)`, 'g'), '$1\n').trimEnd();

const section = (heading: string, rows: string[][]): string =>
  `${heading}\n${table(rows.map(([first, ...rest]) => [`  ${first}`, ...rest]))}`;

export function overview(): string {
  const rows = Object.entries(GROUPS).flatMap(([heading, group]) => [
    [''],
    [heading],
    ...Object.entries(group).map(([name, { summary }]) => [`  tidemark ${name}`, summary]),
  ]);
  return `Tidemark shows how full your coding-agent sessions are. With no command, it opens the app.
${table(rows)}

"tidemark help COMMAND" explains one, with examples. --json gives output that programs can read.`;
}

export function helpFor(name: string, command: Command): string {
  const { takes, summary, details, flags = {}, examples } = command;
  const usage = ['tidemark', name, takes, ...Object.entries(flags).map((flag) => `[${spelled(flag)}]`)]
    .filter(Boolean)
    .join(' ');
  return [
    `${summary}.`,
    `  ${usage}`,
    ...[details, usage.includes('SESSION') && SESSION].map((text) => text && wrapped(text)),
    section(
      'Flags',
      Object.entries(flagsOf(command)).map((flag) => [spelled(flag), flag[1].help]),
    ),
    section(
      'Examples',
      Object.entries(examples).map(([typed, effect]) => [`tidemark ${typed}`, `# ${effect}`]),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}
