import { sessionRoute } from '../../../core/api/routes';
import type { Context } from '../context';
import type { Channel } from './channels';

export const desktopChannel = ({ host }: Context): Channel => ({
  id: 'desktop',
  label: 'The notification',
  isOn: () => host.notifiers.length > 0,
  async send({ title, body, sessionId }) {
    const notice = { title, body, onClick: () => host.show?.(sessionRoute(sessionId)), actions: [] };
    const failures: unknown[] = [];
    for (const notify of host.notifiers) {
      try {
        return await notify(notice);
      } catch (error) {
        failures.push(error);
      }
    }
    throw failures[0] ?? new Error('this machine has no desktop');
  },
});
