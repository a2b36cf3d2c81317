export interface Action {
  label: string;
  run(): void;
}

export interface Notice {
  title: string;
  body: string;
  onClick(): void;
  /** Buttons, where the system has them. */
  actions: readonly Action[];
}

/** Shows a system notification, and rejects if the system reports a failure. */
export type Notifier = (notice: Notice) => Promise<void>;

/** Linux notification daemons read the body as markup. */
export function escapeBody(body: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : body;
}
