import { join } from 'node:path';
import { DEFAULTS } from '../../../core/rules/settings/schema';
import { MINUTE } from '../../../core/rules/time';
import { pathIn } from '../../../core/store/files/home';
import { writeAtomic } from '../../../core/store/files/write';
import { memoryDir, placeOf } from '../../../core/store/memory/files';
import { fileDrafts } from '../../../core/store/notes/file-notes';
import { updateNoteIndex } from '../../../core/store/notes/note-index';
import { projectOf } from '../../../core/store/projects/identify';
import { saveSetting } from '../../../core/store/settings/save';
import { SAMPLES } from './samples';
import { type DemoEnvironment, SampleSession } from './session';

/** Fills `root` with a home and sample sessions. `env` selects it all. */
export function seedDemo(root: string, outDir: string): { env: DemoEnvironment; sessions: SampleSession[] } {
  const home = join(root, 'tidemark');
  const env = { TIDEMARK_HOME: home, CLAUDE_CONFIG_DIR: join(root, 'claude'), PI_CODING_AGENT_DIR: join(root, 'omp') };
  writeAtomic(pathIn(home, 'sampleMarker'), 'This home holds sample data made by "tidemark demo".\n');
  saveSetting(home, 'nudge.idle_ms', 2 * MINUTE);

  const sessions = SAMPLES.toReversed().map((sample) => new SampleSession(sample, root, env, outDir));
  for (const session of sessions) {
    const { id, cwd, sample } = session;
    const place = placeOf({ home, env, settings: DEFAULTS }, projectOf(cwd));
    for (const [file, text] of Object.entries(sample.memory ?? {}))
      writeAtomic(join(memoryDir(place), `${file}.md`), text);
    fileDrafts(place, { key: id, sessionId: id, at: Date.now() }, sample.notes ?? [], []);
    updateNoteIndex(place);
    session.play();
  }
  return { env, sessions };
}
