import type { LineHandlers } from '../program.ts';
import { followApi } from './api.ts';
import { followForge } from './forge.ts';
import { GH_DETAILS, GITHUB } from './gh.ts';
import { GITLAB, GLAB_DETAILS } from './glab.ts';

export const FORGES: LineHandlers = {
  gh: (line) => followForge(line, GITHUB, GH_DETAILS),
  'gh-api': ({ command }) => followApi(command, GITHUB),
  glab: (line) => followForge(line, GITLAB, GLAB_DETAILS),
  'glab-api': ({ command }) => followApi(command, GITLAB),
};
