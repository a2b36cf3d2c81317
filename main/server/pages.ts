import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

export const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** A file of the built dashboard. The pattern admits nothing outside it. */
export async function readPage(
  outDir: string,
  path: string,
): Promise<{ body: Buffer; headers: Record<string, string> } | undefined> {
  const name = path === '/' ? 'index.html' : /^\/(assets\/[\w-]+\.\w+)$/.exec(path)?.[1];
  const type = CONTENT_TYPES[extname(name ?? '')];
  const body = name && type && (await readFile(join(outDir, 'renderer', name)).catch(() => undefined));
  return body && type ? { body, headers: { ...SECURITY_HEADERS, 'content-type': type } } : undefined;
}
