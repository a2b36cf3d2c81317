import { INJECTION_CAP } from '../../core/agents/profiles';
import { exceeds } from '../../core/rules/agents/profile';
import { explainFailure } from '../../core/rules/failures/explain';
import { Failed } from '../../core/rules/failures/failed';
import { formatExact } from '../../core/rules/format';
import { type PlannedSection, START_SOURCES } from '../../core/rules/memory/sections';
import { explainReason } from '../../core/rules/wording/memory';
import { decodeText } from '../../core/store/files/read';
import { memoryDir } from '../../core/store/memory/files';
import { MAX_HANDOFF_BYTES, saveHandoff } from '../../core/store/memory/handoff';
import { previewStart } from '../../core/store/memory/start';
import { recentStarts } from '../../core/store/memory/starts';
import { type Command, currentPlace, misuse, table } from './command';

const fateOf = ({ injected, listed }: PlannedSection): string => (injected ? 'injected' : listed ? 'listed' : '-');

export const memory: Command = {
  summary: 'Show what the next session here will be given',
  details: 'It lists each section of this project’s memory with its size, and says why any is left out.',
  flags: {
    source: { value: 'SOURCE', help: `How the session starts: ${START_SOURCES.join(', ')}. The default is startup` },
    text: { help: 'Print the exact text that it gets' },
  },
  examples: {
    memory: 'Check what fits the budget',
    'memory --source compact --text': 'Read what follows a compaction',
  },
  run(invocation) {
    const source = START_SOURCES.find((known) => known === String(invocation.flags.source ?? 'startup').toLowerCase());
    if (!source) throw misuse(`--source must be one of ${START_SOURCES.join(', ')}.`);
    const place = currentPlace(invocation);
    const [latest] = recentStarts(place, 1);
    const preview = previewStart(place, source, latest?.sessionId);
    const { text, bytes, budget, sections, handoffDeliveries, handoffShown } = preview;
    const dir = memoryDir(place);
    const rows = sections.map((section) => [
      `  ${section.name}`,
      formatExact(section.bytes).padStart(7),
      fateOf(section),
      section.injected ? '' : explainReason(section),
    ]);
    const summary = [
      `${place.project.name}: ${formatExact(bytes)} bytes, ${budget ? `of a budget of ${formatExact(budget)}` : 'with no budget'}`,
      table(rows),
      exceeds(text, INJECTION_CAP) &&
        `${INJECTION_CAP.agent} will replace this with a short preview: it is over ${formatExact(INJECTION_CAP.characters)} characters.`,
      `Handoff deliveries: ${handoffShown}`,
      `Folder: ${dir}`,
    ];
    return {
      text: invocation.flags.text ? text : summary.filter(Boolean).join('\n'),
      json: {
        dir,
        bytes,
        budget,
        handoffDeliveries,
        text,
        sections: sections.map(({ name, path, bytes, injected, listed, reason }) => ({
          name,
          path,
          bytes,
          injected,
          listed,
          reason,
        })),
      },
    };
  },
};

async function readInput(): Promise<string> {
  if (process.stdin.isTTY) console.error('Type the handoff, then press Ctrl-D.');
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > MAX_HANDOFF_BYTES) throw new Failed({ code: 'handoff-too-large' });
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), 'The handoff');
}

export const remember: Command = {
  summary: 'Replace the handoff with standard input',
  details:
    'The next session here starts with it, and the last one is kept. In a session, /remember has the agent write it.',
  examples: { 'remember < handoff.md': 'Hand this file to the next session' },
  async run(invocation) {
    const saved = saveHandoff(currentPlace(invocation), await readInput(), invocation.clock(), INJECTION_CAP);
    saved.warnings.forEach(invocation.problems.report);
    return {
      text: `Saved to ${saved.path}.${saved.previous ? `\nThe last one is kept as ${saved.previous}.` : ''}`,
      json: { ...saved, warnings: saved.warnings.map(explainFailure) },
    };
  },
};
