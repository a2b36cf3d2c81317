import { useEffect } from 'react';

/** For a question. It listens on the window, because the focus stays on the control that raised the question. */
export function useEscape(onEscape: () => void): void {
  useEffect(() => {
    const onKeyDown = ({ key, isComposing }: KeyboardEvent): void => {
      if (key === 'Escape' && !isComposing) onEscape();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [onEscape]);
}
