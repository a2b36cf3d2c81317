import type { Runtime } from '../agent';

interface Registration {
  script: string;
  /** The client does not wait. It also kills such hooks when a headless run exits, so they must not be essential. */
  async?: true;
  matcher?: string;
}

const EVENTS: Record<string, Registration | Registration[]> = {
  SessionStart: [{ script: 'session-start' }, { script: 'event', async: true }],
  UserPromptExpansion: { script: 'slash-command', matcher: 'tidemark:.*' },
  UserPromptSubmit: { script: 'event', async: true },
  Notification: { script: 'event', async: true, matcher: 'permission_prompt|elicitation_dialog' },
  Stop: { script: 'event' },
  StopFailure: { script: 'event', async: true },
  Interrupt: { script: 'event', async: true },
  PreCompact: { script: 'event', async: true },
  PostCompact: { script: 'capture' },
  SessionEnd: { script: 'capture' },
};

/** The plugin's hooks.json, in exec form, so that no shell reads the paths. */
export function hooksManifest([command, ...leading]: Runtime, home?: string): object {
  const hookFor = (event: string, { script, async, matcher }: Registration): object => {
    const args = [...leading, `\${CLAUDE_PLUGIN_ROOT}/hooks/${script}.cjs`, event, ...(home ? [home] : [])];
    return { matcher, hooks: [{ type: 'command', command, args, async, timeout: 10 }] };
  };
  const hooks = Object.entries(EVENTS).map(([event, listed]) => [
    event,
    [listed].flat().map((one) => hookFor(event, one)),
  ]);
  return { hooks: Object.fromEntries(hooks) };
}
