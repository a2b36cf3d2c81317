import type { Project } from '../sessions/session';
import { nothing } from './inputs';

export const PROJECT_QUERIES = {
  projects: nothing,
};

export interface ProjectOutputs {
  projects: Project[];
}
