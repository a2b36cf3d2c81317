/** A `ref` for what appears below a button, where it may be out of view. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
