// The client's own lists of marketplaces and plugins. It fills them from the settings only when it starts.
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { toIso } from '../../rules/time';
import { asObject } from '../../rules/values';
import type { Changes } from '../../store/files/changes';
import { editJson, parseUserJson } from '../../store/files/json-edit';
import { readText } from '../../store/files/read';
import { marketplaceDir, PLUGIN_ID, pluginDir } from './folders';

export const marketplaceListPath = (configDir: string): string => join(configDir, 'plugins', 'known_marketplaces.json');
export const pluginListPath = (configDir: string): string => join(configDir, 'plugins', 'installed_plugins.json');

/** With these entries, sessions that are already open load the plugin as soon as the settings enable it. */
export function listPlugin(configDir: string, home: string, changes: Changes): void {
  const now = toIso(Date.now());
  const installLocation = marketplaceDir(home);
  const marketplace = { source: { source: 'directory', path: installLocation }, installLocation, lastUpdated: now };
  const plugin = {
    scope: 'user',
    installPath: pluginDir(home),
    version: manifest.version,
    installedAt: now,
    lastUpdated: now,
  };

  const marketplaces = readText(marketplaceListPath(configDir)) ?? '';
  if (
    asObject(parseUserJson(marketplaceListPath(configDir), marketplaces).tidemark).installLocation !== installLocation
  ) {
    changes.put(marketplaceListPath(configDir), editJson(marketplaces, ['tidemark'], marketplace));
  }
  // A list in another format is left to the client.
  const plugins = readText(pluginListPath(configDir)) ?? '{\n  "version": 2\n}\n';
  const listed = parseUserJson(pluginListPath(configDir), plugins);
  if (listed.version === 2 && !asObject(listed.plugins)[PLUGIN_ID]) {
    changes.put(pluginListPath(configDir), editJson(plugins, ['plugins', PLUGIN_ID], [plugin]));
  }
}
