import { expect, vi } from 'vitest';

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 15 });

export const becomes = (read, expected) => eventually(async () => expect(await read()).toMatchObject(expected));
