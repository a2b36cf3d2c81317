import type { AgentProfile } from '../../rules/agents/profile';

export const GEMINI: AgentProfile = {
  id: 'gemini',
  label: 'Gemini CLI',
  accountName: 'Gemini',
  trims: false,
  showsSummary: true,
  commands: { compact: '/compress' },
  settings: [],
};
