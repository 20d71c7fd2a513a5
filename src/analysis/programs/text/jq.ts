import { derivedFrom, isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read, write } from '../../files/actions.ts';
import { codeOf, variablesIn } from '../jq-filter.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { inputOf } from './lines.ts';
import { followProgram } from './program-text.ts';

const SHARED_SWITCHES = `-r --raw-output -j --join-output -c --compact-output -n --null-input -e --exit-status -S --sort-keys
  -C --color-output -M --monochrome-output -i --in-place --inplace --version -V --help -h`;
const JQ_FLAGS = {
  text: '--arg --argjson --indent',
  read: '--slurpfile --rawfile --argfile',
  switch: `${SHARED_SWITCHES} -s --slurp -R --raw-input -a --ascii-output -f --from-file --tab --raw-output0 --seq --stream
    --stream-errors --unbuffered --args --jsonargs -b --binary`,
};
const YQ_FLAGS = {
  text: '--arg --argjson -o --output-format -p --input-format -I --indent --expression --front-matter',
  switch: `${SHARED_SWITCHES} -P --prettyPrint -N --no-doc --no-colors --unwrapScalar -y --yaml-output -Y --yaml-roundtrip`,
};
const TAKES_NAME_AND_VALUE = /^--(?:arg|argjson|slurpfile|rawfile|argfile)$/;
const LOADS_MORE = /(?<![\w.$])(?:import|include|modulemeta|load\w*|strload|eval|system)\b(?!\s*[:,}])/;

/** Reports what a filter reaches for besides its input, and returns what that may add to the output. */
function followFilter(source: string, command: Command): string {
  const loader = LOADS_MORE.exec(codeOf(source))?.[0];
  if (loader) command.unknown(`${loader} in a ${command.program} filter`, 'code');
  return variablesIn(source, command);
}

/** The arguments without the variable names of `--arg NAME VALUE` and its like. */
function withoutNames(args: readonly string[]): string[] {
  return args.filter(
    (argument, index) => !(TAKES_NAME_AND_VALUE.test(args[index - 1] ?? '') && /^\w+$/.test(argument)),
  );
}

function transform(command: Command, paths: readonly string[], added: string, inPlace: boolean): string {
  const content = derivedFrom(inputOf(command, paths), added);
  if (inPlace) for (const path of paths) write(command, path, { mode: 'edit', content });
  return inPlace ? '' : content;
}

function jq(command: Command): string {
  const { options, printed } = readOptions(command, JQ_FLAGS, { args: withoutNames(command.args) });
  const first = options.operands.slice(0, 1);
  const program = options.has('-f', '--from-file') ? { texts: [], files: first } : { texts: first, files: [] };
  const added = isResolved(first.join('')) ? followProgram(command, program, followFilter) : unseenFilter(command);
  const end = options.flags.find(({ name }) => name === '--args' || name === '--jsonargs')?.position;
  const paths = options.operands.slice(1, end);
  return transform(command, paths, derivedFrom(added, ...printed, ...command.args), options.has('-i', '--in-place'));
}

/** A filter cannot run anything, so one that cannot be seen is no hidden code. */
function unseenFilter(command: Command): string {
  command.unknown(`the filter given to ${command.program}`, 'code');
  return followFilter(command.args.join(' '), command);
}

function yq(command: Command): string {
  const { options } = readOptions(command, YQ_FLAGS, { args: withoutNames(command.args) });
  const operands = options.operands.slice(/^(?:e|eval|ea|eval-all)$/.test(options.operands[0] ?? '') ? 1 : 0);
  const [first = '.'] = operands;
  // The filter may be left out, and a first operand that names a file is then one.
  const isFile =
    /^[\w~/][\w./-]*\.\w+$|^\.{0,2}\//.test(first) || command.fileSystem.files.entry(command.in(first).cwd);
  const hasFilter = !options.has('--expression') && (first === '.' || !isFile);
  const filter = options.value('--expression') ?? (hasFilter ? first : '.');
  const added = isResolved(filter) ? followFilter(filter, command) : unseenFilter(command);
  const loaded = [...filter.matchAll(/load\w{0,20}\("([^"\\]+)"\)/g)].map(([, path = '']) => read(command, path));
  const inPlace = options.has('-i', '--inplace', '--in-place');
  return transform(command, operands.slice(hasFilter ? 1 : 0), derivedFrom(added, ...loaded, ...command.args), inPlace);
}

export const QUERIES: readonly Program[] = [
  {
    names: ['jq', 'gojq', 'jaq'],
    handler: jq,
    examples: {
      allow: [
        "jq -r '.env, .a.env | {name, env}' a.json",
        'jq \'select(.kind == "the env") | {env: .x}\' a.json',
        'jq --arg file .env --argjson n 1 . a.json',
        'jq -n env.HOME',
        'jq .env a.json',
      ],
      pass: ['jq ".$key" a.json', 'jq \'import "a" as $a; $a\' a.json'],
      ask: [
        'jq -n env',
        "jq -n '$ENV.API_TOKEN'",
        'jq -n \'"\\(env)"\'',
        "jq -n '{a: [1, env]}'",
        "jq -n '#{\n1, env, 1'",
        `jq -n '"\\(1){", env, 1'`,
        "jq -n '$ ENV'",
        `jq -n '# \\\n"\nenv #"'`,
        `jq -n '# \r"\nenv #"'`,
      ],
      deny: ['jq . ~/.docker/config.json', "jq -n --rawfile k ~/.ssh/id_rsa '$k'", 'jq -nf .env', 'jq -R . .env'],
    },
  },
  {
    names: ['yq'],
    handler: yq,
    examples: {
      allow: ["yq '.services.web.env' compose.yml", "yq -i '.a = 1' a.yml", 'yq e -o=json a.yml'],
      pass: ["yq -s '.name' a.yml"],
      ask: ["yq -n 'strenv(API_TOKEN)'", "yq -i '.a = 1' /etc/app.yml"],
      deny: ['yq ~/.kube/config', 'yq -n \'load_str(".env")\''],
    },
  },
];
