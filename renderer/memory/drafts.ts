import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Output } from '../../core/rules/api/contract';
import type { MemoryFile } from '../../core/rules/memory/sections';
import { call } from '../bridge';

export type Draft = Output<'memory.read'>;

// Stored, so that unsaved words outlive a closed window.
const useDrafts = create<Record<string, Draft | undefined>>()(persist(() => ({}), { name: 'memory-drafts' }));

export const useDraft = (projectId: string, file: string): Draft | undefined =>
  useDrafts((drafts) => drafts[`${projectId}/${file}`]);

export const setDraft = (projectId: string, file: MemoryFile, draft: Draft | undefined): void => {
  useDrafts.setState({ [`${projectId}/${file}`]: draft });
};

export async function beginEdit(projectId: string, file: MemoryFile): Promise<void> {
  setDraft(projectId, file, await call('memory.read', { projectId, file }));
}
