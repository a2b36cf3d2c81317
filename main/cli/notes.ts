import { explainFailure } from '../../core/rules/failures/explain';
import { formatExact, plural } from '../../core/rules/format';
import { belongsTo, NOTE_TYPES, type Note } from '../../core/rules/notes/note';
import { notesDir } from '../../core/store/notes/library';
import { NoteShelf } from '../../core/store/notes/search';
import { readJobs } from '../../core/store/queue/jobs';
import { spentOn } from '../../core/store/queue/spend';
import { type Command, currentPlace, type Invocation, misuse } from './command';

/** One line on what capture has spent and has waiting. */
export function captureSummary({ home, settings, clock, problems }: Invocation): string {
  const jobs = readJobs(home, problems.report);
  const failure = jobs.findLast((job) => job.failure)?.failure;
  const spend = `${formatExact(spentOn(home, clock()))} of ${formatExact(settings['notes.daily_token_limit'])} tokens used today`;
  const waiting =
    jobs.length > 0
      ? `; ${plural(jobs.length, 'capture')} waiting${failure ? `: ${explainFailure(failure)}` : ''}`
      : '';
  return `${settings['notes.use_model'] ? `Drafting is on, ${spend}` : 'Drafting is off, so only records are kept'}${waiting}`;
}

export const notes: Command = {
  usage: 'list | search WORDS [--all] [--type TYPE]',
  summary: 'List or search this project’s notes',
  options: { all: { type: 'boolean' }, type: { type: 'string' } },
  takesWords: true,
  async run(invocation) {
    const [action = 'list', ...words] = invocation.words;
    const { all, type } = invocation.flags;
    if (action !== (words.length > 0 ? 'search' : 'list'))
      throw misuse('Use "tidemark notes list" or "tidemark notes search WORDS".');
    const wantedType = NOTE_TYPES.find((known) => known === String(type).toLowerCase());
    if (type && !wantedType) throw misuse(`--type must be one of ${NOTE_TYPES.join(', ')}.`);

    const { project } = currentPlace(invocation);
    const shelf = new NoteShelf(notesDir(invocation));
    await shelf.refresh();
    const isWanted = (note: Note): boolean =>
      Boolean(all || belongsTo(note, project)) && (!wantedType || note.type === wantedType);
    const found = shelf.search(words.join(' '), isWanted).notes;
    for (const { path, failure } of found)
      if (failure) invocation.problems.report({ code: 'about-file', path, cause: failure });
    const lines = found.map((note) => `${note.type.padEnd(8)}${note.title}\n        ${note.path}`);
    const nothing = all ? 'No notes found.' : `No notes found in ${project.name}. --all looks in every project.`;
    return {
      text: `${lines.join('\n') || nothing}\n\n${captureSummary(invocation)}`,
      json: {
        notes: found.map(({ path, title, type, tags, date = null, session = null }) => ({
          path,
          title,
          type,
          tags,
          date,
          session,
        })),
      },
    };
  },
};
