import { Copy, FoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { commandsOf } from '../../core/rules/agents/profile';
import type { SessionView } from '../../core/rules/api/snapshot';
import { explainFailure } from '../../core/rules/failures/explain';
import { formatExact } from '../../core/rules/format';
import { isBetweenTurns } from '../../core/rules/live/readiness';
import { isHeavy } from '../../core/rules/wording/session';
import { call } from '../bridge';
import { Button } from '../ui/Button';
import { copyText, showToast } from '../ui/toast';

export function CompactButton({ session }: { session: SessionView }): ReactNode {
  const { id: sessionId, compacting, contextTokens } = session;
  if (compacting?.phase === 'countdown')
    return <Button onPress={() => call('compact.cancel', { sessionId })}>Cancel</Button>;
  if (!contextTokens) return null;
  if (session.blocker) {
    const [blocker, command] = [explainFailure(session.blocker), commandsOf(session).compact];
    return (
      <Button
        icon={Copy}
        look="quiet"
        hint={blocker}
        onPress={() => copyText(command, `Copied. Paste it into the session. ${blocker}`)}
      >
        {`Copy ${command}`}
      </Button>
    );
  }
  const isReady = isBetweenTurns(session) && compacting?.phase !== 'running';
  const compact = (): Promise<void> =>
    call('compact.now', { sessionId, tokens: contextTokens }).then(() =>
      showToast({ message: `Compacted, from ${formatExact(contextTokens)} tokens.` }),
    );
  return (
    <Button
      icon={FoldVertical}
      look={isReady && isHeavy(session) ? 'primary' : 'quiet'}
      isDisabled={!isReady}
      hint={isReady ? undefined : 'It can be compacted between turns.'}
      onPress={compact}
    >
      Compact now
    </Button>
  );
}
