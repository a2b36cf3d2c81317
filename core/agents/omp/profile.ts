import type { AgentProfile } from '../../rules/agents/profile';

export const OMP: AgentProfile = {
  id: 'omp',
  label: 'OMP',
  accountName: 'OMP',
  compactsOnRequest: {},
  trims: false,
  showsSummary: true,
  commands: { compact: '/compact', clear: '/new' },
  settings: [],
};
