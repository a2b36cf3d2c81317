import { protocol, session } from 'electron';
import { readPage } from '../server/pages';

const SCHEME = 'tidemark';

export const APP_URL = `${SCHEME}://app/`;

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePages(outDir: string): void {
  protocol.handle(SCHEME, async (request) => {
    const page = await readPage(outDir, new URL(request.url).pathname);
    return page
      ? new Response(new Uint8Array(page.body), { headers: page.headers })
      : new Response(null, { status: 404 });
  });
  session.defaultSession.setPermissionRequestHandler((_, permission, answer) =>
    answer(permission === 'clipboard-sanitized-write'),
  );
  // The spell checker would download dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
}
