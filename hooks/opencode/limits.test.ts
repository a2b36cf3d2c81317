import { expect, test } from 'vitest';
import { limitsOf } from './limits';

test.each([
  [{ context: 200_000, output: 64_000 }, {}, {}, { autoCompactTokens: 168_000 }],
  [{ context: 200_000, output: 8000 }, {}, {}, { autoCompactTokens: 192_000 }],
  [{ context: 400_000, input: 272_000, output: 128_000 }, {}, {}, { autoCompactTokens: 252_000 }],
  [{ context: 400_000, input: 272_000, output: 128_000 }, { reserved: 0 }, {}, { autoCompactTokens: 272_000 }],
  [{ context: 200_000, output: 64_000 }, { auto: false }, {}, { isAutoCompactOff: true }],
  [{ context: 200_000, output: 64_000 }, {}, { OPENCODE_DISABLE_AUTOCOMPACT: 'true' }, { isAutoCompactOff: true }],
  [{ context: 0, output: 0 }, {}, {}, { window: undefined, autoCompactTokens: undefined }],
])('a model of %j, with %j and %j, gives %j', (limit, compaction, env, wanted) => {
  expect(limitsOf({ limit }, compaction, env)).toMatchObject(wanted);
});
