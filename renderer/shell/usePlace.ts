// Where the user was on each page, so that coming back finds it as it was left.
import { type RefObject, useLayoutEffect } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { useAddress } from '../address';

interface Place {
  scrollTop: number;
  /** The `nth` control of that name, and how far down the window it was. */
  focus?: { name: string; nth: number; top: number };
}

const places = create<Record<string, Place | undefined>>()(
  persist(() => ({}), { name: 'places', storage: createJSONStorage(() => sessionStorage) }),
);

const PATIENCE_MS = 5000;
/** Rows get their true height only once they are in view. */
const SETTLED_FRAMES = 3;
const USER_MOVES = ['wheel', 'pointerdown', 'keydown', 'input'];

const nameOf = (control: Element): string =>
  control.getAttribute('href') ?? control.getAttribute('aria-label') ?? control.textContent.slice(0, 80);

const controlsNamed = (main: HTMLElement, name: string): HTMLElement[] =>
  [...main.querySelectorAll<HTMLElement>('a, button, input, select, textarea, summary, [tabindex]')].filter(
    (control) => nameOf(control) === name,
  );

function placeIn(main: HTMLElement): Place {
  const active = document.activeElement as HTMLElement;
  const name = nameOf(active);
  const nth = controlsNamed(main, name).indexOf(active);
  return {
    scrollTop: main.scrollTop,
    focus: nth < 0 ? undefined : { name, nth, top: active.getBoundingClientRect().top },
  };
}

/** Returns whether enough of the page has loaded to get there. */
function goTo(main: HTMLElement, { scrollTop, focus }: Place): boolean {
  main.scrollTop = scrollTop;
  const isReached = main.scrollTop > scrollTop - 1;
  const control = focus && controlsNamed(main, focus.name)[focus.nth];
  if (!control) return isReached && !focus;
  control.focus({ preventScroll: true });
  // Rows above it may have come, gone or not been laid out.
  main.scrollTop += control.getBoundingClientRect().top - focus.top;
  return Math.abs(control.getBoundingClientRect().top - focus.top) < 1;
}

/** Goes there again whenever the page grows, until it holds still or the user moves. Returns a way to stop. */
function restore(main: HTMLElement, place: Place): () => void {
  const deadline = performance.now() + PATIENCE_MS;
  let [height, isThere, stillFrames, frame] = [0, false, 0, 0];
  const stop = (): void => {
    cancelAnimationFrame(frame);
    for (const move of USER_MOVES) removeEventListener(move, stop);
  };
  const step = (): void => {
    stillFrames = main.scrollHeight === height ? stillFrames + 1 : 0;
    height = main.scrollHeight;
    if (stillFrames === 0) isThere = goTo(main, place);
    if ((isThere && stillFrames >= SETTLED_FRAMES) || performance.now() > deadline) stop();
    else frame = requestAnimationFrame(step);
  };
  for (const move of USER_MOVES) addEventListener(move, stop, { passive: true });
  step();
  if (place.scrollTop === 0 && isThere) stop();
  return stop;
}

/** An item that is opened anew starts at its top, with the focus in it. */
export function usePlace(scroller: RefObject<HTMLElement | null>): void {
  const page = useAddress(({ route }) => route.join('/'));
  useLayoutEffect(() => {
    const main = scroller.current;
    if (!main) return undefined;
    const { route, isRevisit } = useAddress.getState();
    const place = (isRevisit || route.length === 1 ? places.getState()[page] : undefined) ?? { scrollTop: 0 };
    if (document.activeElement === document.body) main.focus();
    // A control that outlived the change of page, such as a list beside its item, keeps the focus.
    const hasFocus = main.contains(document.activeElement) && (document.activeElement as HTMLElement).tabIndex >= 0;
    const stop = restore(main, hasFocus ? { scrollTop: place.scrollTop } : place);

    const remember = (): void => void places.setState({ [page]: placeIn(main) });
    // The address changes before the page is redrawn.
    const unsubscribe = useAddress.subscribe((address) => address.route.join('/') !== page && remember());
    addEventListener('pagehide', remember);
    return () => {
      stop();
      unsubscribe();
      removeEventListener('pagehide', remember);
    };
  }, [page, scroller]);
}
