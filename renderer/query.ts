import { useEffect, useState } from 'react';
import type { Input, Method, Output } from '../core/rules/api/contract';
import { SECOND } from '../core/rules/time';
import { causeOf } from '../core/rules/values';
import { bridge } from './bridge';
import { useStore } from './store';

const REFRESH_EVERY = 2 * SECOND;

export interface Query<Data> {
  /** The latest answer. It stays while a new question is out, so that the screen does not blink. */
  data?: Data;
  error?: string;
  refresh(): void;
}

interface Options {
  every?: number;
  /** For a costly question: ask again when this changes, instead of on each snapshot. */
  version?: string;
}

/** Asks the service, and again on each snapshot and now and then, because people edit files behind its back. */
export function useQuery<Name extends Method>(
  method: Name,
  input: Input<Name>,
  { every = REFRESH_EVERY, version }: Options = {},
): Query<Output<Name>> {
  const [answer, setAnswer] = useState<{ data?: Output<Name>; error?: string }>({});
  const [round, setRound] = useState(0);
  const trigger = useStore((state) => version ?? state.snapshot);
  const question = JSON.stringify(input);

  useEffect(() => {
    let isCurrent = true;
    let timer: number | undefined;
    const again = (): void => {
      if (document.hidden) timer = window.setTimeout(again, every);
      else setRound(round + 1);
    };
    void bridge
      .call(method, input)
      .catch((error) => ({ isOk: false as const, error: causeOf(error) }))
      .then((reply) => {
        if (!isCurrent) return;
        setAnswer(reply.isOk ? { data: reply.value as Output<Name> } : { error: reply.error });
        timer = window.setTimeout(again, every);
      });
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [method, question, round, trigger, every]);

  return { ...answer, refresh: () => setRound((count) => count + 1) };
}
