// Narrowing for JSON from other programs. Hooks cannot afford a schema library's import.

export type Json = Record<string, unknown>;
export type Environment = Record<string, string | undefined>;

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): Json => (isObject(value) ? value : {});

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asText = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export const asCount = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : undefined;

export function parseObject(text: string): Json | undefined {
  try {
    // trim() takes off a BOM too.
    const value: unknown = JSON.parse(text.trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const errorCode = (error: unknown): string | undefined => asText(asObject(error).code);

const SYSTEM_CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'part of the path is not a folder',
  ENOENT: 'it does not exist',
};

/** What went wrong, in words for the user. */
export function causeOf(error: unknown): string {
  const cause = SYSTEM_CAUSES[errorCode(error) ?? ''];
  const path = asText(asObject(error).path);
  if (cause) return path ? `${path}: ${cause}` : cause;
  return error instanceof Error ? error.message : String(error);
}
