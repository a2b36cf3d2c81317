import type { Runtime } from '../agent';

interface Registration {
  script: string;
  /** The client does not wait. It also kills such hooks when a headless run exits, so they must not be essential. */
  async?: true;
  matcher?: string;
}

const EVENTS: Record<string, Registration> = {
  SessionStart: { script: 'event' },
  UserPromptSubmit: { script: 'event', async: true },
  Notification: { script: 'event', async: true, matcher: 'permission_prompt|elicitation_dialog' },
  Stop: { script: 'event' },
  StopFailure: { script: 'event', async: true },
  Interrupt: { script: 'event', async: true },
  PreCompact: { script: 'event', async: true },
  PostCompact: { script: 'event' },
  SessionEnd: { script: 'event' },
};

/** The plugin's hooks.json, in exec form, so that no shell reads the paths. */
export function hooksManifest([command, ...leading]: Runtime, home?: string): object {
  const hooks = Object.entries(EVENTS).map(([event, { script, async, matcher }]) => {
    const args = [...leading, `\${CLAUDE_PLUGIN_ROOT}/hooks/${script}.cjs`, event, ...(home ? [home] : [])];
    return [event, [{ matcher, hooks: [{ type: 'command', command, args, async, timeout: 10 }] }]];
  });
  return { hooks: Object.fromEntries(hooks) };
}
