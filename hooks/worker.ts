// Slow work that a hook leaves behind. It runs detached, because agents kill hooks that take their time.
import { resolveHome } from '../core/files/home';
import { openLog } from '../core/files/log';
import { loadSettings } from '../core/settings/load';
import { rollOverProjects } from '../core/upkeep';
import { causeOf } from '../core/values';

const { env } = process;
const home = resolveHome(env, process.argv[2]);
const log = openLog(home, 'hooks');

try {
  const where = { home, env, settings: loadSettings(home, env).values };
  for (const failure of rollOverProjects(where, Date.now())) log('WARNING', failure);
} catch (error) {
  log('ERROR', causeOf(error));
}
