import type { FormEvent } from 'react';

/** An `onSubmit` that makes Enter in a field a press like any other, ignored while the button is busy or unavailable. */
export function pressButton(event: FormEvent<HTMLFormElement>): void {
  event.preventDefault();
  event.currentTarget.querySelector('button')?.click();
}
