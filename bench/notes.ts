import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claudeCodeSource } from '../core/agents/claude-code/source';
import { queueCapture } from '../core/jobs/capture/queue';
import { Service } from '../main/service/service';
import { OUT, WORKER } from '../testing/sandbox';
import { grow, MB, median, peakMiB, printTable, verdict } from './measure';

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

export async function search(box) {
  writeNotes(box, 5000);
  const service = await Service.open({
    home: box.home,
    env: box.env,
    outDir: OUT,
    clock: Date.now,
    host: { kind: 'server', notifiers: [] },
  });
  const timed = async (query) => {
    const start = performance.now();
    const { value } = await service.call('notes.list', { query });
    if (!value.total) throw new Error(`Nothing was found for "${query}"`);
    return performance.now() - start;
  };
  const rows = [['(the first load)', `${(await timed('')).toFixed(0)} ms`, '']];
  for (const query of ['topic4321', 'cache rebuilt', '数据库迁移']) {
    const runs = [];
    for (let run = 0; run < 21; run++) runs.push(await timed(query));
    rows.push([query, `${median(runs).toFixed(0)} ms`, `50 ms: ${verdict(median(runs) <= 50)}`]);
  }
  await service.stop();
  printTable('Searching 5,000 notes', ['Query', 'Time', 'Target'], rows);
}
