import type { Failure } from '../failures/failure';

export const NOTE_TYPES = ['note', 'doc', 'adr', 'record'] as const;

export type NoteType = (typeof NOTE_TYPES)[number];

/** The id of a deleted note starts with this folder. */
export const TRASH = 'trash';

export const isInTrash = (id: string): boolean => id.startsWith(`${TRASH}/`);

export interface Note {
  /** Its path inside the notes folder, with forward slashes. */
  id: string;
  path: string;
  title: string;
  type: NoteType;
  /** The folder that files it under a project. */
  project?: string;
  date?: string;
  tags: string[];
  session?: string;
  modifiedAt: number;
  /** Why it could not be read whole. */
  failure?: Failure;
}

interface Named {
  id: string;
  name: string;
  formerNames?: string[];
}

/** In lower case. A folder made by hand may have just the project's name. */
export const folderNamesOf = ({ id, name, formerNames = [] }: Named): string[] =>
  [id, name, ...formerNames].map((each) => each.toLowerCase());

/** A note outside any project's folder is everyone's. */
export const belongsTo = (note: Pick<Note, 'project'>, project: Named): boolean =>
  !note.project || folderNamesOf(project).includes(note.project.toLowerCase());

export interface NoteFilter {
  project?: Named;
  type?: NoteType;
}

export interface NoteList {
  dir: string;
  total: number;
  notes: (Note & { excerpt: string })[];
}

export interface CaptureQueue {
  spentToday: number;
  jobs: {
    key: string;
    sessionId: string;
    title?: string;
    at: number;
    isRecorded: boolean;
    failure?: Failure;
    nextAt?: number;
    canRetry: boolean;
  }[];
}
