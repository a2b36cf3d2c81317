// A control that goes when it is pressed, such as Save, would send the keyboard back to the top of the window.
import { type RefObject, useEffect } from 'react';

function focusPart(part: HTMLElement): void {
  if (!part.hasAttribute('tabindex')) {
    part.tabIndex = -1;
    part.addEventListener('blur', () => document.activeElement !== part && part.removeAttribute('tabindex'));
  }
  part.focus({ preventScroll: true });
}

/** Gives the focus to what held the control. Never to a neighbouring one, which a second Enter would press. */
export function useKeptFocus(screen: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    let path: EventTarget[] = [];
    const follow = (event: FocusEvent): void => {
      path = event.composedPath();
    };
    const observer = new MutationObserver(() => {
      const main = screen.current;
      const [control] = path;
      if (!main || document.activeElement !== document.body || !(control instanceof Node) || control.isConnected)
        return;
      focusPart(path.find((part): part is HTMLElement => part instanceof HTMLElement && main.contains(part)) ?? main);
    });
    addEventListener('focusin', follow);
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      removeEventListener('focusin', follow);
      observer.disconnect();
    };
  }, [screen]);
}
