import { FETCHED } from '../../../core/text/holes.ts';
import { clones, type Detail, type Details, upload } from './forge.ts';

export const GITLAB = 'gitlab.com';

function uploadsFrom(start: number): Detail {
  return (command, _, operands) => upload(command, operands.slice(start));
}

export const GLAB_DETAILS: Details = {
  'repo clone': clones(GITLAB),
  'project clone': clones(GITLAB),
  'mr diff': () => FETCHED,
  'snippet create': uploadsFrom(0),
  'release create': uploadsFrom(1),
  'release upload': uploadsFrom(1),
};
