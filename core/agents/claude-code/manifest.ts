import type { Runtime } from '../common/agent';

interface Registration {
  script: string;
  /** The client does not wait. It also kills such hooks when a headless run exits, so they must not be essential. */
  async?: true;
  matcher?: string;
}

type Events = Record<string, Registration | Registration[]>;

const EVENTS: Events = {
  SessionStart: [{ script: 'session-start' }, { script: 'event', async: true }],
  UserPromptExpansion: { script: 'slash-command', matcher: 'tidemark:.*' },
  UserPromptSubmit: { script: 'event', async: true },
  Notification: { script: 'event', async: true, matcher: 'permission_prompt|elicitation_dialog' },
  Stop: { script: 'event' },
  StopFailure: { script: 'event', async: true },
  PreCompact: [{ script: 'pre-compact' }, { script: 'event', async: true }],
  PostCompact: { script: 'capture' },
  SessionEnd: { script: 'capture' },
};

// An older client drops a whole file that names an event it does not know, so these have a file of their own.
const NEWER_EVENTS: Events = { Interrupt: { script: 'event', async: true } };
export const NEWER_HOOKS_FILE = 'hooks/newer-events.json';

/** The plugin's hook files by path. They are in exec form, so that no shell reads the paths. */
export function hookFiles([command, ...leading]: Runtime, home?: string): Record<string, object> {
  const hookFor = (event: string, { script, async, matcher }: Registration): object => {
    const args = [...leading, `\${CLAUDE_PLUGIN_ROOT}/hooks/${script}.cjs`, event, ...(home ? [home] : [])];
    return { matcher, hooks: [{ type: 'command', command, args, async, timeout: 10 }] };
  };
  const hooksFor = (events: Events): object =>
    Object.fromEntries(
      Object.entries(events).map(([event, listed]) => [event, [listed].flat().map((one) => hookFor(event, one))]),
    );
  return {
    // Clients from before plugin modules ignore that key.
    'hooks/hooks.json': { modules: ['./module.js'], hooks: hooksFor(EVENTS) },
    [NEWER_HOOKS_FILE]: { hooks: hooksFor(NEWER_EVENTS) },
  };
}
