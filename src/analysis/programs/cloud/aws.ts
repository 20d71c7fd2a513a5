import { isSecretName } from '../../../core/secrets/variables.ts';
import { FETCHED, UNKNOWN } from '../../../core/text/holes.ts';
import { contentsOf, read, use, write } from '../../files/actions.ts';
import type { Line, LineHandlers } from '../program.ts';
import { isStored, transfer } from './storage.ts';
import { noteVariables } from './variables.ts';

const EVERYONE = /"(?:Principal|AWS)"\s*:\s*(?:\[[^[\]]*)?"\*"/;
const EVERY_ACTION = /"Action"\s*:\s*(?:\[[^[\]]*)?"(?:iam:|\*:)?\*"/;

/** Any parameter may be given as a file, whose content goes to the service and may come back in an error. */
function readParameterFiles({ command }: Line): undefined {
  for (const argument of command.args) {
    const path = /(?:^|=)fileb?:\/\/([^,]*)/.exec(argument)?.[1];
    if (path !== undefined) read(command, path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, command.fileSystem.home));
  }
}

/** An operation with a streamed answer takes the file to put it in as its one operand. */
function writeAnswer({ command, options }: Line): string {
  const values = options.flags.filter(({ role, value }) => !role && value === undefined).map((flag) => flag.position);
  const files = options.operands.filter((_, index) => !values.includes(index));
  command.emit({ kind: 'network', direction: 'fetch', host: command.program, carries: 'nothing' });
  for (const path of files) write(command, path, { content: FETCHED });
  return FETCHED;
}

function copyObjects(line: Line): string | undefined {
  const { command, words, options } = line;
  if (options.has('--dryrun')) {
    // A dry run opens each local file, to see whether it can be read.
    for (const path of options.operands.filter((each) => !isStored(each))) use(command, path);
    return undefined;
  }
  const tree = words[1] === 'sync' || options.has('--recursive');
  return transfer(line, { tree, moves: words[1] === 'mv', mirrors: options.has('--delete') });
}

/** The commands stand in JSON or in the client's shorthand: `commands=["a","b"]`, or `commands=a`. */
function runOnInstances({ command, whole }: Line): undefined {
  const list = /commands"?\s*[=:]\s*(\[.*?["']\s*\]|.*)/s.exec(whole.value('--parameters') ?? '')?.[1] ?? '';
  const quoted = [...list.matchAll(/(["'])((?:\\.|(?!\1)[^\\])*)\1?/gs)].map(([, , line = '']) =>
    line.replaceAll('\\"', '"'),
  );
  const instance = command.at({ kind: 'ssh', name: whole.value('--instance-ids') ?? UNKNOWN });
  instance.shell(/^["'[]/.test(list) ? quoted.join('\n') : list);
}

/** A plain parameter is shown without being decrypted, whatever it holds. */
function noteSecretParameter({ command }: Line): undefined {
  const name = command.args.find((word) => isSecretName(word.replace(/\W/g, '_')) && !/^--[\w-]+$/.test(word));
  if (name !== undefined) command.emit({ kind: 'secret', action: 'fetch', what: `the parameter ${name}` });
}

/** Reports a policy that lets everyone in with no condition, or that allows every action. */
function notePolicy({ command, whole }: Line): undefined {
  const values = whole.flags.flatMap(({ name, value }) => (name.includes('policy') ? (value ?? []) : []));
  const texts = values.flatMap((value) => (/^file:/.test(value) ? contentsOf(command, value.slice(7)) : value));
  // Each statement is taken as a whole, from its brace to the next statement's.
  const statements = texts.flatMap((text) => text.split(/\}\s*,\s*\{/)).filter((text) => text.includes('"Allow"'));
  const report = (action: 'make-public' | 'grant-admin'): void =>
    command.emit({ kind: 'service', action, service: command.program, what: `aws ${whole.operands.join(' ')}` });
  if (statements.some((text) => EVERYONE.test(text) && !text.includes('"Condition"'))) report('make-public');
  if (statements.some((text) => EVERY_ACTION.test(text))) report('grant-admin');
}

export const AWS: LineHandlers = {
  'parameter-files': readParameterFiles,
  'answer-file': writeAnswer,
  'secret-parameter': noteSecretParameter,
  'send-command': runOnInstances,
  policy: notePolicy,
  copy: copyObjects,
  workload: ({ command, whole }) => noteVariables(command, whole.value('--query')),
};
