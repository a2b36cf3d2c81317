import { describe, expect, test } from 'vitest';
import { Ending } from './ending';

const prompt = (text) => ({ kind: 'prompt', text });
const reply = (text, calls = []) => ({ kind: 'reply', text, calls });

function account(entries, { summary, ...names } = { title: 'Refunds' }) {
  const ending = new Ending();
  for (const entry of entries) ending.add(entry);
  return ending.account(names, summary);
}

describe('from a summary', () => {
  const numbered = (pending) => `1. Primary Request and Intent:
   The user asked to round refunds down. They gave a plan.

7. Pending Tasks:
${pending}

8. Current Work:
   Fixing \`roundCents\` in \`/home/me/shop/src/money/round.ts\`, where **two tests** still fail. The change was:
   \`\`\`ts
   1. Next steps:
   \`\`\`

9. Optional Next Step:
   Make roundCents take the currency. The user said so.`;
  const state = 'Round refunds down: Fixing roundCents in round.ts, where two tests still fail.';

  test.each([
    ['   - Fix the tests\n     - a.test.ts\n   - Lint (DONE)\n   - Push', ' Pending: Fix the tests; Push.'],
    ['   - Fix the tests', ' Pending: Make roundCents take the currency.'],
    ['   - None. All six steps are committed.', ''],
  ])('with the tasks %j', (tasks, pending) => {
    for (const summary of [
      numbered(tasks),
      numbered(tasks).replaceAll('\n', '\r\n'),
      numbered(tasks).replace(/^(\d\.) (.*):$/gm, '$1 **$2:**'),
    ])
      expect(account([], { summary })).toBe(state + pending);
  });

  test('under Markdown headings, as OMP writes it', () => {
    const summary =
      '## Goal\nRound refunds.\n\n## Progress\n### Done\n- [x] Parser\n### In Progress\n- [ ] Rounding in euros\n\n## Next Steps\n1. Add yen\n2. Push\n\n## Critical Context\n- None';
    expect(account([], { summary })).toBe('Round refunds: Rounding in euros. Pending: Add yen; Push.');
  });

  test('of no known form', () => {
    expect(account([], { title: 'Refunds', summary: '# Stand\nDie Rundung ist fertig.' })).toBe(
      'Refunds: Die Rundung ist fertig.',
    );
  });
});

describe('from the last replies', () => {
  const told = 'Refunds now round down, and all 14 tests pass on feat/money/round.';
  test.each([
    [[reply(`Perfect! ✅ Here's a summary:\n\n${told}\n\nLet me know if you need anything else?`)], told],
    [[reply(`${told}\n\n**Next steps:**\n1. Add yen\n2. Push`)], `${told} Pending: Add yen; Push.`],
    [[reply(`${told} Want me to push?`)], `${told} Pending: Want me to push?`],
    [[reply(`${told} Want me to push?`), prompt('yes'), reply('Pushed.')], `${told} Pushed.`],
    [[reply(told), prompt('/remember'), reply('<handoff>For one session.</handoff>')], told],
    [[reply('Now the yen tests:'), reply('', [{ name: 'Bash' }])], 'Stopped in mid-task, after: Now the yen tests.'],
    [
      [prompt('Round the yen refunds too'), reply('Done.'), prompt('continue')],
      'Last asked: Round the yen refunds too',
    ],
    [[reply('好的。退款已改为向下取整。\n\n下一步：补充日元的测试')], '退款已改为向下取整。 Pending: 补充日元的测试.'],
  ])('%#', (entries, expected) => expect(account(entries)).toBe(`Refunds: ${expected}`));

  test('without a title, the goal of the last summary comes before the first prompt', () => {
    const entries = [prompt('continue'), { ...reply(told), branch: 'money' }];
    expect(account(entries, { opening: 'Look at the refund code' })).toBe(
      `Look at the refund code (on money): ${told}`,
    );
    expect(
      account([{ kind: 'summary', text: '## Goal\nRound refunds' }, ...entries], {
        opening: 'Look at the refund code',
      }),
    ).toMatch(/^Round refunds \(/);
  });

  test.each(['word ', '汉', '😀', 'a/', '[', '\x1b[2J\n'])('a flood of %j gives one short line', (unit) => {
    const flood = unit.repeat(50_000);
    const line = account([prompt(flood), reply(`${flood}\nNext: ${flood}`)], { title: flood });
    expect(Buffer.byteLength(line)).toBeLessThan(800);
    expect([line.isWellFormed(), /\p{Cc}/u.test(line)]).toEqual([true, false]);
  });
});
