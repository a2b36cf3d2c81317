import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claudeCodeSource } from '../core/agents/claude-code/source';
import { queueCapture } from '../core/jobs/capture/queue';
import { WORKER } from '../testing/sandbox';
import { grow, MB, peakMiB, printTable, verdict } from './measure';

export function writeNotes(box, count) {
  const project = basename(box.json('memory').dir);
  for (let index = 0; index < count; index++) {
    const body = `The cache of topic${index} is rebuilt when 数据库的迁移 has finished. `.repeat(25);
    box.write(
      join(box.home, 'library', 'notes', project, `${index}.md`),
      `---\ntype: note\ntags: [cache]\n---\n# Finding ${index}\n\n${body}`,
    );
  }
}

export function capture(box) {
  const transcriptPath = grow(box, 'big', 500 * MB);
  queueCapture(
    box.home,
    claudeCodeSource,
    {
      trigger: 'end',
      sessionId: 'big',
      transcriptPath,
      cwd: box.project,
      at: Date.now(),
    },
    box.env,
  );
  const start = performance.now();
  const peak = peakMiB({ args: [WORKER], env: box.env });
  const seconds = (performance.now() - start) / 1000;
  if (JSON.parse(box.read(box.home, 'sessions', 'big', 'watermark.json')).bytes !== statSync(transcriptPath).size)
    throw new Error('Not captured');
  printTable(
    'Capturing a 500 MB transcript',
    ['Peak memory', 'Time', 'Target'],
    [[`${peak.toFixed(0)} MiB`, `${seconds.toFixed(1)} s`, `150 MiB: ${verdict(peak < 150)}`]],
  );
}
