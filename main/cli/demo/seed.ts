import { join } from 'node:path';
import { AGENTS, DEFAULT_AGENT } from '../../../core/agents';
import type { PlayedSample } from '../../../core/agents/common/sample';
import { DEFAULTS } from '../../../core/rules/settings/schema';
import { MINUTE } from '../../../core/rules/time';
import type { Environment } from '../../../core/rules/values';
import { pathIn } from '../../../core/store/files/home';
import { makeFolder, writeAtomic } from '../../../core/store/files/write';
import { memoryDir } from '../../../core/store/memory/files';
import { fileDrafts } from '../../../core/store/notes/file-notes';
import { updateNoteIndex } from '../../../core/store/notes/note-index';
import { projectOf } from '../../../core/store/projects/identify';
import { placeOf } from '../../../core/store/projects/projects';
import { appendEvent } from '../../../core/store/sessions/log';
import { saveSetting } from '../../../core/store/settings/save';
import { DRAFTING, SAMPLES } from './samples';

/** Fills `root` with a home and sample sessions. `env` selects it all. */
export function seedDemo(root: string, outDir: string): { home: string; env: Environment; sessions: PlayedSample[] } {
  const home = join(root, 'tidemark');
  const env: Environment = Object.assign(
    { TIDEMARK_HOME: home },
    ...AGENTS.map(({ profile, relocate }) => relocate(join(root, profile.id))),
  );
  writeAtomic(pathIn(home, 'sampleMarker'), 'This home holds sample data made by "tidemark demo".\n');
  saveSetting(home, 'nudge.idle_ms', 2 * MINUTE);

  const sessions = SAMPLES.toReversed().flatMap((sample) => {
    const cwd = join(root, sample.project);
    makeFolder(join(cwd, '.git'));
    const place = placeOf({ home, env, settings: DEFAULTS }, projectOf(home, cwd));
    for (const [file, text] of Object.entries(sample.memory ?? {}))
      writeAtomic(join(memoryDir(place), `${file}.md`), text);
    const session = DEFAULT_AGENT.playSample?.(sample, { home, env, cwd, outDir });
    if (!session) return [];
    fileDrafts(place, { key: session.id, sessionId: session.id, at: Date.now() }, sample.notes ?? [], []);
    updateNoteIndex(place);
    if (sample.notes) appendEvent(home, session.id, { event: 'drafted', at: Date.now(), key: 'sample', ...DRAFTING });
    return session;
  });
  return { home, env, sessions };
}
