import type { Handlers } from '../../../core/rules/api/contract';
import type { ResolvedSettings } from '../../../core/rules/settings/resolve';
import { readSettings, saveSetting } from '../../../core/store/settings/save';
import type { ServiceOptions } from '../runtime/context';
import type { Problems } from '../runtime/problems';

/** The settings in force. Edits to the file and from the window apply without a restart. */
export class LiveSettings {
  current: ResolvedSettings;
  private startsAtLogin = false;

  constructor(
    private readonly options: ServiceOptions,
    private readonly problems: Problems,
  ) {
    this.current = this.reload();
  }

  reload(): ResolvedSettings {
    const { home, env, host } = this.options;
    this.current = readSettings(home, env);
    this.problems.set('settings', this.current.warnings.join('\n') || undefined);
    const startsAtLogin = this.current.values['app.start_at_login'];
    if (startsAtLogin !== this.startsAtLogin) this.problems.guard('login', () => host.setStartAtLogin?.(startsAtLogin));
    this.startsAtLogin = startsAtLogin;
    return this.current;
  }

  readonly handlers: Handlers<'settings.'> = {
    'settings.set': ({ key, value }) => {
      const variable = this.current.overrides[key];
      if (variable) throw new Error(`${variable} sets this value. Unset it to change the value here.`);
      saveSetting(this.options.home, key, value);
      this.reload();
    },
  };
}
