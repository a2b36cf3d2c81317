import { type ReactNode, useState } from 'react';
import { call } from '../bridge';
import { Button } from '../ui/Button';
import { Section } from '../ui/layout';
import { Notice } from '../ui/Notice';
import { reveal } from '../ui/reveal';
import { Row } from './fields';

/** The page keeps its own host and port, which may be a tunnel's. */
async function replaceToken(): Promise<void> {
  const { url } = await call('dashboard.newToken');
  location.replace(new URL(url).pathname + location.hash);
}

export function Dashboard(): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <Section title="Dashboard">
      <div className="card rows">
        <Row label="Address" help="It stays the same after a restart, so you can bookmark it. Its token is a password.">
          <Button onPress={() => setAsking(true)}>Replace the token</Button>
        </Row>
      </div>
      {isAsking && (
        <div ref={reveal}>
          <Notice
            tone="warning"
            actions={
              <>
                <Button onPress={replaceToken}>Replace it</Button>
                <Button onPress={() => setAsking(false)}>Keep it</Button>
              </>
            }
          >
            Bookmarks and other tabs will stop working. This tab moves to the new address.
          </Notice>
        </div>
      )}
    </Section>
  );
}
