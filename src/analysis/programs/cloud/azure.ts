import { read } from '../../files/actions.ts';
import type { Options } from '../options.ts';
import type { Line, LineHandlers } from '../program.ts';
import { withHome } from '../words.ts';
import { transfer } from './storage.ts';
import { noteVariables } from './variables.ts';

/** Any other first word may be an alias, or an extension that is installed on the spot. */
const GROUPS = new Set(
  `account acr ad advisor afd aks ams apim appconfig appservice aro artifacts automation backup batch bicep billing
  boards bot cdn cloud cognitiveservices communication config configure consumption container containerapp cosmosdb
  costmanagement databricks datafactory deployment devops disk dls dms eventgrid eventhubs extension feature find
  functionapp grafana graph group hdinsight identity image iot keyvault kusto lock logic logicapp login logout
  managedapp maps mariadb ml monitor mysql netappfiles network pipelines policy postgres ppg provider quota redis
  relay repos reservations resource role search security servicebus sf sig signalr snapshot spring sql sshkey stack
  staticwebapp storage synapse tag ts upgrade version vm vmss webapp webpubsub`.split(/\s+/),
);
const TAKES_OPERANDS = /^(?:import|delete|purge|remove|create|add|set|unset|push)$/;

/** The command is the words before the next flag, as resources are nearly always named by flags. */
export function azureCommandWords({ operands, flags }: Options): readonly string[] {
  if (!GROUPS.has(operands[0] ?? '')) return [];
  const words = operands.slice(0, flags.find(({ position }) => position > 0)?.position);
  const verb = words.findIndex((word) => TAKES_OPERANDS.test(word));
  return verb < 0 ? words : words.slice(0, verb + 1);
}

/** Any value may be given as `@FILE`. */
function readValueFiles({ command }: Line): undefined {
  for (const argument of command.args) {
    const path = /^(?:[^=]*=)?@(.+)/.exec(argument)?.[1];
    if (path !== undefined) read(command, withHome(command, path));
  }
}

function noteDeletion({ command, options }: Line): undefined {
  if (options.value('-m', '--method')?.toLowerCase() === 'delete')
    command.emit({ kind: 'service', action: 'destroy', service: command.program, what: 'az rest --method delete' });
}

/** A table leaves out nested values, unless a query picks them. */
function noteWorkload({ command, whole }: Line): undefined {
  const query = whole.value('--query');
  if (query !== undefined || whole.value('-o', '--output') !== 'table') noteVariables(command, query);
}

export const AZURE: LineHandlers = {
  'value-files': readValueFiles,
  rest: noteDeletion,
  workload: noteWorkload,
  copy: (line) => transfer(line, { tree: true, mirrors: line.options.has('--delete-destination') }),
};
