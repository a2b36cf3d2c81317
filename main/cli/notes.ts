import { drafterIn, waitingJobs } from '../../core/jobs/capture/waiting';
import { listNotes } from '../../core/jobs/search/list-notes';
import { draftingObstacle } from '../../core/rules/capture/schedule';
import { explainFailure } from '../../core/rules/failures/explain';
import type { Failure } from '../../core/rules/failures/failure';
import { formatExact, plural } from '../../core/rules/format';
import { NOTE_TYPES } from '../../core/rules/notes/note';
import { listLibrary, notesDir } from '../../core/store/notes/library';
import { spentOn } from '../../core/store/queue/spend';
import { type Command, currentPlace, type Invocation, misuse } from './command';

/** Only the user can put these right. */
const NEEDS_REPAIR: Failure['code'][] = ['not-on-path', 'kills-worker', 'redaction-broken'];

const partsOf = (failure: Failure): Failure[] =>
  failure.code === 'several' ? (failure.failures as Failure[]) : [failure];

/** One line on what capture has spent and has waiting, and what `doctor` should make of it. */
export function checkCapture(invocation: Invocation): { result: 'ok' | 'note' | 'fail'; detail: string } {
  const { home, settings, clock, problems } = invocation;
  const jobs = waitingJobs(invocation, clock(), problems.report);
  const obstacle = draftingObstacle(drafterIn(invocation, true));
  const failures = [...jobs.map(({ failure }) => failure), obstacle]
    .flatMap((failure) => (failure ? partsOf(failure) : []))
    .filter(({ code }) => code !== 'drafting-off');
  const fault = failures.findLast(({ code }) => NEEDS_REPAIR.includes(code));
  const cause = fault ?? jobs.findLast(({ failure }) => failure && failure.code !== 'drafting-off')?.failure;

  const spend = `${formatExact(spentOn(home, clock()))} of ${formatExact(settings['notes.daily_token_limit'])} tokens used today`;
  const state = settings['notes.use_model'] ? `Drafting is on, ${spend}` : 'Drafting is off, so only records are kept';
  const waiting = jobs.length > 0 ? `; ${plural(jobs.length, 'capture')} waiting` : '';
  return {
    result: fault ? 'fail' : cause ? 'note' : 'ok',
    detail: `${state}${waiting}${cause ? `: ${explainFailure(cause)}` : ''}`,
  };
}

export const notes: Command = {
  takes: '[list | search WORDS | show NOTE]',
  summary: 'List, search or read notes',
  details: 'They are those of this folder’s project. NOTE is a note’s path, its title, or a part of its title.',
  flags: {
    all: { help: 'Look in every project' },
    type: { value: 'TYPE', help: `Only one type: ${NOTE_TYPES.join(', ')}` },
  },
  examples: {
    'notes list --type adr': 'List the decisions',
    'notes search rounding --all': 'Search every project’s notes',
    'notes show amounts in cents': 'Print one',
  },
  async run(invocation) {
    const [action = 'list', ...words] = invocation.words;
    const { all, type } = invocation.flags;
    if (action !== (words.length > 0 ? 'search' : 'list'))
      throw misuse('Use "tidemark notes list" or "tidemark notes search WORDS".');
    const wantedType = NOTE_TYPES.find((known) => known === String(type).toLowerCase());
    if (type && !wantedType) throw misuse(`--type must be one of ${NOTE_TYPES.join(', ')}.`);

    const { project } = currentPlace(invocation);
    const question = { query: words.join(' '), project: all ? undefined : project, type: wantedType };
    const { notes: found } = await listNotes(invocation.home, listLibrary(notesDir(invocation)), question);
    for (const { path, failure } of found)
      if (failure) invocation.problems.report({ code: 'about-file', path, cause: failure });
    const lines = found.map((note) => `${note.type.padEnd(8)}${note.title}\n        ${note.path}`);
    const nothing = all ? 'No notes found.' : `No notes found in ${project.name}. --all looks in every project.`;
    return {
      text: `${lines.join('\n') || nothing}\n\n${checkCapture(invocation).detail}`,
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
