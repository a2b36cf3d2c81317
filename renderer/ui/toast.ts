import { create } from 'zustand';
import { causeOf } from '../../core/rules/failures/failed';
import { SECOND } from '../../core/rules/time';
import { useAddress } from '../address';

export interface Toast {
  message: string;
  isError?: boolean;
  undo?: () => Promise<unknown>;
}

export const useToast = create<{ toast?: Toast }>(() => ({}));

export const closeToast = (): void => useToast.setState({ toast: undefined });

/** A failure is news about the last thing tried. The next attempt, another page or a mended cause outdates it. */
export function closeFailure(): void {
  if (useToast.getState().toast?.isError) closeToast();
}

useAddress.subscribe(({ route }, before) => route !== before.route && closeFailure());

/** Errors and offers to undo have no time limit. */
export function showToast(toast: Toast): void {
  useToast.setState({ toast });
  if (toast.isError || toast.undo) return;
  setTimeout(() => useToast.getState().toast === toast && closeToast(), 5 * SECOND);
}

export const showError = (error: unknown): void => showToast({ message: causeOf(error), isError: true });

export const copyText = (text: string, message: string): Promise<void> =>
  navigator.clipboard.writeText(text).then(() => showToast({ message }));
