// Shows the server's notifications in this browser, from one of its tabs, hidden or not.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { NoticeEvent, NoticePush } from '../core/rules/api/notices';
import logo from './logo.svg';
import { navigate } from './store';

const NAME = 'browser-notices';

export const useBrowserNotices = create(persist(() => ({ isWanted: false }), { name: NAME }));

export const permission = (): NotificationPermission => ('Notification' in window ? Notification.permission : 'denied');

const report = (event: NoticeEvent): unknown =>
  fetch('api/notices', { method: 'POST', body: JSON.stringify(event) }).catch(() => {});

function listen(signal: AbortSignal): Promise<void> | undefined {
  if (signal.aborted) return undefined;
  const shown = new Map<string, Notification>();
  let isClicked = false;
  function show({ show: id, title, body, isSilent }: Extract<NoticePush, { show: string }>): void {
    const notification = new Notification(title, { body, icon: logo, tag: id, silent: isSilent });
    shown.set(id, notification);
    notification.onshow = () => report({ id, event: 'shown' });
    notification.onerror = () => report({ id, event: 'failed' });
    notification.onclose = () => shown.delete(id) && report({ id, event: 'closed' });
    notification.onclick = () => {
      isClicked = true;
      focus();
      notification.close();
      report({ id, event: 'clicked' });
    };
  }
  // Nobody would take them back once they stopped being true.
  const closeAll = (): void => {
    for (const notification of shown.values()) notification.close();
  };
  const events = new EventSource('api/notices');
  events.onerror = closeAll;
  addEventListener('pagehide', closeAll, { signal });
  events.onmessage = ({ data }) => {
    const push: NoticePush = JSON.parse(data);
    if ('show' in push) show(push);
    else if ('withdraw' in push) shown.get(push.withdraw)?.close();
    else if (isClicked) {
      isClicked = false;
      navigate(push.route);
    }
  };
  return new Promise((resolve) =>
    signal.addEventListener('abort', () => {
      closeAll();
      resolve(events.close());
    }),
  );
}

/** Holding a lock also keeps the browser from putting the tab to sleep. */
export function connectBrowserNotices(): void {
  let turn: AbortController | undefined;
  const volunteer = (): void => {
    turn?.abort();
    if (!useBrowserNotices.getState().isWanted || permission() !== 'granted') return;
    turn = new AbortController();
    const { signal } = turn;
    navigator.locks.request(`notices ${location.pathname}`, { signal }, () => listen(signal)).catch(() => {});
  };
  volunteer();
  useBrowserNotices.subscribe(volunteer);
  addEventListener('storage', ({ key }) => key === NAME && useBrowserNotices.persist.rehydrate());
}
