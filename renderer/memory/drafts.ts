// Unsaved edits outlive a closed window. Each has its own key, and every tab shows the same one.

import { create } from 'zustand';
import type { Output } from '../../core/rules/api/contract';
import type { MemoryFile } from '../../core/rules/memory/sections';
import { asObject, parseObject } from '../../core/rules/values';
import { call } from '../bridge';

export type Draft = Output<'memory.read'> & {
  isUntouched?: boolean;
  /** The browser had no room for it, so only this tab has it. */
  isUnstored?: boolean;
};

const PREFIX = 'memory-draft/';
const FORMAT_1_KEY = 'memory-drafts';

/** One of a project's files. Only a handoff has a worktree. */
export interface Target<File extends string = MemoryFile> {
  projectId: string;
  worktree?: string;
  file: File;
}

const keyOf = ({ projectId, file, worktree }: Target<string>): string =>
  `${PREFIX}${projectId}/${file}${worktree ? `/${worktree}` : ''}`;
const parse = (stored: string | null): Draft | undefined => parseObject(stored ?? '') as Draft | undefined;

const useDrafts = create<Record<string, Draft | undefined>>(() => {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return Object.fromEntries(keys.map((key) => [key, parse(localStorage.getItem(key))]));
});

function store(key: string, draft: Draft | undefined): void {
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
    useDrafts.setState({ [key]: draft });
  } catch {
    useDrafts.setState({ [key]: draft && { ...draft, isUnstored: true } });
  }
}

/** Format 1 kept all drafts under one key. */
function adoptOldDrafts(): void {
  const drafts = asObject(parseObject(localStorage.getItem(FORMAT_1_KEY) ?? '')?.state);
  localStorage.removeItem(FORMAT_1_KEY);
  for (const [name, draft] of Object.entries(drafts)) store(PREFIX + name, draft as Draft);
}

adoptOldDrafts();

addEventListener('storage', ({ key }) => {
  if (key?.startsWith(PREFIX) && !useDrafts.getState()[key]?.isUnstored)
    useDrafts.setState({ [key]: parse(localStorage.getItem(key)) });
});

export const useDraft = (target: Target<string> | undefined): Draft | undefined =>
  useDrafts((drafts) => target && drafts[keyOf(target)]);

export const draftOf = (target: Target): Draft | undefined => useDrafts.getState()[keyOf(target)];

export const setDraft = (target: Target, draft: Draft | undefined): void => store(keyOf(target), draft);

export async function beginEdit(target: Target): Promise<void> {
  const saved = await call('memory.read', target);
  if (!draftOf(target)) setDraft(target, { ...saved, isUntouched: true });
}

/** The draft goes among the file's earlier versions. Returns whether there was anything to keep. */
export async function discardDraft(target: Target): Promise<boolean> {
  const draft = draftOf(target);
  const hasWords = draft !== undefined && !draft.isUntouched && draft.text.trim() !== '';
  if (hasWords) await call('memory.discard', { ...target, text: draft.text });
  if (draftOf(target)?.text === draft?.text) setDraft(target, undefined);
  return hasWords;
}
