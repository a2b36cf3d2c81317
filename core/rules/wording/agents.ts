import type { Edit } from '../agents/profile';

export function explainEdit({ kind, path }: Edit, agent: string): string {
  const sentences = {
    'copies-plugin': `Copies Tidemark’s plugin to ${path}`,
    'enables-plugin': `Backs up ${path} and enables the plugin there and in ${agent}’s plugin lists`,
    'adds-extension': `Adds one extension, ${path}`,
    'adds-plugin': `Adds one plugin, ${path}`,
    'adds-hooks': `Adds Tidemark’s hooks to ${path}`,
    'adds-tools': `Adds the recall and search tools to ${path}`,
  };
  return sentences[kind];
}
