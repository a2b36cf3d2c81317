import { expect, test } from 'vitest';
import { faultIn, prefixOf } from './strict-api';

const user = (...content) => ({ role: 'user', content });
const agent = (...content) => ({ role: 'assistant', content });
const text = (value) => ({ type: 'text', text: value });
const call = (id) => ({ type: 'tool_use', id });
const result = (id) => ({ type: 'tool_result', tool_use_id: id });
const GO = user(text('Go.'));
const THOUGHT = agent({ type: 'thinking', signature: 's' }, text('Done.'));

test.each([
  [undefined, [GO, agent(call('a')), agent(call('b')), user(result('b')), user(result('a'), text('More.'))]],
  [undefined, [GO, THOUGHT, GO]],
  ['calls [a,b] have results [a]', [GO, agent(call('a'), call('b')), user(result('a'))]],
  ['calls [] have results [a]', [user(result('a'))]],
  ['calls [a] have no results', [GO, agent(call('a'))]],
  ['a result is not first', [GO, agent(call('a')), user(text('Hm.'), result('a'))]],
  ['a message is empty', [GO, agent(), GO]],
  ['a message is empty', [user(text(' '))]],
  ['thinking in turn 1 follows a change', [user(text('Stop.')), THOUGHT, GO]],
  [
    'thinking in turn 1 follows a change',
    [user(text('This session is being continued from a previous conversation'), text('Added.')), THOUGHT, GO],
  ],
])('the stand-in finds %s', (fault, messages) => {
  expect(faultIn(messages, new Map([['s', prefixOf([GO])]]))).toBe(fault);
});
