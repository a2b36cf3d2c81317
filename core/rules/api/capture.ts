import type { CaptureQueue } from '../notes/note';
import { command, nothing } from './inputs';

export const CAPTURE_QUERIES = {
  'capture.queue': nothing,
};

export const CAPTURE_COMMANDS = {
  'capture.retry': command(nothing, 'capture.queue'),
};

export interface CaptureOutputs {
  'capture.queue': CaptureQueue;
  /** How many jobs are being tried. */
  'capture.retry': { count: number };
}
