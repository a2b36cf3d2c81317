// Transcripts shaped like real ones: talk, code that is read and written, and output, in a vocabulary with a long tail.
import { appendFileSync, mkdirSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY } from '../core/rules/time';

const COMMON =
  `the to a is and in of it that for this with not on be test file error if return const we use should session function
  value type name data from when string can all new path config user result check state time run build update request
  response context commit branch cache server client message token option index handler event list create delete read
  write field table query retry timeout payment order checkout schema migration connection content control`.split(
    /\s+/,
  );
const SYLLABLES = 'ba con de fi gor hu in jo ka ler mi no per qui re sta tion un ver wa ex ing pro al ment sub'.split(
  ' ',
);
const CHINESE = '数据库 迁移 重启 服务 测试 失败 请求 配置 的 了 先 完成 检查 缓存 用户 订单'.split(' ');
const VOCABULARY = 200_000;
const NAMES = 60_000;
const PROJECTS = 10;
const SESSION_BYTES = [0.3e6, 1e6, 1.5e6, 4e6, 10e6];

let seed = 13;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}
const upTo = (count) => Math.floor(random() * count);
/** As in Zipf's law: the item of rank n comes about 1/n as often as the first. */
const zipf = (items) => items[Math.floor(items.length ** random()) - 1];
const times = (count, make, between) => Array.from({ length: count }, make).join(between);
const hex = (length) => times(length / 4, () => (0x10000 + upTo(0x10000)).toString(16).slice(1), '');

function makeWriter() {
  const invented = () => times(2 + upTo(3), () => SYLLABLES[upTo(SYLLABLES.length)], '');
  const words = [...COMMON, ...Array.from({ length: VOCABULARY }, invented)];
  const word = () => zipf(words);
  const names = Array.from({ length: NAMES }, () => {
    const name = times(1 + upTo(3), word, '_');
    return random() < 0.3 ? name : name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  });
  const name = () => zipf(names);
  const sentence = () =>
    random() < 0.05 ? `${times(8, () => zipf(CHINESE), '')}。` : `${times(5 + upTo(12), word, ' ')}.`;
  const path = () => `src/${word()}/${name()}.ts`;
  const lines = [
    () => `    const ${name()} = await ${name()}.${name()}(${name()}, ${upTo(100)});`,
    () => `    if (!${name()}) return ${name()};`,
    () => `  // ${sentence()}`,
    () => `export function ${name()}(${name()}: string): void {`,
    () => '  }',
    () => '',
  ];
  return {
    path,
    prose: (count) => times(count, sentence, ' '),
    code: (count) => times(count, (_, line) => `${String(line + 1).padStart(6)}→${lines[upTo(6)]()}`, '\n'),
    output: (count) => times(count, () => `${hex(8)} ${path()}:${upTo(900)}: ${sentence()}`, '\n'),
  };
}

function turn(write, row) {
  const usage = { input_tokens: 3, cache_read_input_tokens: upTo(200_000), cache_creation_input_tokens: 900 };
  const reply = (block) => row('assistant', { id: `msg_${hex(24)}`, model: 'model', content: [block], usage });
  const call = (name, input, result) => {
    const id = `toolu_${hex(24)}`;
    const content = [{ type: 'tool_result', tool_use_id: id, content: result }];
    // The client stores each result a second time, for its own display.
    return (
      reply({ type: 'tool_use', id, name, input }) + row('user', { content }, { toolUseResult: { stdout: result } })
    );
  };
  const calls = [
    () => call('Read', { file_path: write.path() }, write.code(Math.ceil(10 * 50 ** random()))),
    () => call('Bash', { command: `grep -rn ${write.path()}` }, write.output(Math.ceil(60 ** random()))),
    () => call('Edit', { file_path: write.path(), old_string: write.code(8), new_string: write.code(14) }, 'Updated.'),
  ];
  const step = () =>
    reply({ type: 'thinking', thinking: write.prose(1 + upTo(6)), signature: hex(24).repeat(40) }) +
    reply({ type: 'text', text: write.prose(1 + upTo(2)) }) +
    calls[upTo(3)]();
  return (
    row('user', { content: write.prose(1 + upTo(3)) }) +
    times(2 + upTo(12), step, '') +
    reply({ type: 'text', text: write.prose(3 + upTo(15)) })
  );
}

/** Half are in the sandbox's own project. Returns the sessions' ids, oldest first. The first says `needle`. */
export function writeConversations(box, bytes, needle) {
  const write = makeWriter();
  const ids = [];
  for (let written = 0; written < bytes; ) {
    const id = `session-${ids.length}`;
    const cwd = ids.length % 2 ? join(box.user, `project-${upTo(PROJECTS - 1)}`) : box.project;
    const at = new Date(Date.now() - (1 - written / bytes) * 90 * DAY);
    const path = box.transcriptPath(id);
    const row = (type, message, more = {}) => {
      const context = {
        isSidechain: false,
        userType: 'external',
        cwd,
        sessionId: id,
        gitBranch: 'main',
        timestamp: at,
      };
      return `${JSON.stringify({ ...context, uuid: hex(32), type, message: { role: type, ...message }, ...more })}\n`;
    };
    mkdirSync(dirname(path), { recursive: true });
    if (ids.length === 0) appendFileSync(path, row('user', { content: needle }));
    for (const end = written + SESSION_BYTES[upTo(SESSION_BYTES.length)]; written < Math.min(end, bytes); ) {
      const rows = Buffer.from(turn(write, row));
      appendFileSync(path, rows);
      written += rows.length;
    }
    utimesSync(path, at, at);
    ids.push(id);
  }
  return ids;
}
