// Reduces a sentence to the words that carry its subject, so that a paraphrase still matches.

const FILLER = new Set(
  `a about after again all also always an and any anything are as at avoid be been before being but by can circumstances
  could do does don done dont each either else ensure ever every everything for forward from go going had has have here how i
  if in instead into is it its just keep leave alone let like make may me more must mustn my need never no nor not now of off oh
  ok okay on only or other our out over please prefer remember s should shouldn so stick stop sure t than that the their them then
  there these they this those to under until up us use used using very want was we were what when where whenever which while
  who will with without would yet you your yourself
  不要 不许 不准 不得 禁止 严禁 请勿 切勿 必须 务必 一定 始终 永远 一律 只能 只用 记住 记得 以后 千万 所有 任何 这个 那个 这些 一下 我们
  你们 可以 需要 使用 时候 之前 之后 直接 里面 已经 都要 都用 都是`.split(/\s+/),
);

/** Words that summaries trade for each other. Each stands for the first of its group. */
const SYNONYMS = [
  'edit modify change touch alter',
  'delete remove drop',
  'run execute',
  'database db',
  'production prod live',
  'dependency package library',
  'directory folder',
  'add introduce install',
  'ask confirm approve approval permission',
  'money amount price monetary',
  'config configuration setting',
  '修改 改动 更改 变更 改变',
  '删除 移除 去掉 删掉',
  '运行 执行',
  '依赖 第三方',
  '添加 新增 引入 加上',
  '生产 线上',
  '公开 公共 对外',
  '接口 api',
];

const stem = (word: string): string =>
  word.length > 3
    ? word
        .replace(/ies$/, 'y')
        .replace(/(ing|ed|ly|ion|es|e|s)$/, '')
        .replace(/(.)\1$/, '$1')
    : word;

const CANONICAL = new Map(
  SYNONYMS.flatMap((group) => {
    const stems = group.split(' ').map(stem);
    return stems.map((word) => [word, stems[0] ?? word] as const);
  }),
);

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
const HAN = /\p{Script=Han}/u;

export function termsOf(text: string): Set<string> {
  const runs = text.toLowerCase().match(/\p{Script=Han}+|\d+(?:\.\d+)?|[^\P{L}\p{Script=Han}]+/gu) ?? [];
  // A single Chinese character is nearly always grammar.
  const words = runs.flatMap((run) =>
    HAN.test(run) ? [...segmenter.segment(run)].map(({ segment }) => segment).filter((word) => word.length > 1) : run,
  );
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => CANONICAL.get(stem(word)) ?? stem(word)));
}
