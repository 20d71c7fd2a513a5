import { isResolved } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';

/** The parts of a description that hold the variables somewhere below them. */
const HOLDERS = splitWords(`
  config configuration serviceconfig buildconfig softwareconfig functions versions properties value items spec template
  jobtemplate metadata annotations tasks overrides tasktemplate containerspec taskdefinition containerdefinitions
  jobdefinitions containerproperties containeroverrides container primarycontainer containers initcontainers builds
  ephemeralcontainers containerservices currentdeployment nextdeployment deployments`);

/** Whether a path ends at the whole description, or at a part that holds the variables. */
function holdsVariables(path: string): boolean {
  const last = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  return /env|variables/i.test(path) || /^[$@*]?$/.test(last) || HOLDERS.includes(last);
}

/** The description of a container or function holds the values of its variables, unless a selection leaves them out. */
export function noteVariables(command: Command, selection = 'json'): undefined {
  const paths = selection.replace(/\[(?:[*\d]*|\?(?:(?!\[\?)[^\]])*)\]|(?<=\.)[[{]/g, '').match(/[\w.$@*]+/g) ?? [];
  if (selection === 'json' || paths.length === 0 || !isResolved(selection) || paths.some(holdsVariables))
    command.emit({ kind: 'secret', action: 'fetch', what: `the variables of a workload through ${command.program}` });
}
