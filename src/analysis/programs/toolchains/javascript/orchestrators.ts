import { matchesText } from '../../../../core/paths/glob.ts';
import type { Flags } from '../../../../core/program.ts';
import { isLiteral, SECRET } from '../../../../core/text/holes.ts';
import { quoted, splitWords } from '../../../../core/text/words.ts';
import type { Command } from '../../../engine/command.ts';
import { use } from '../../../files/actions.ts';
import { dependentTasks, followTargets } from '../../../tasks/monorepo.ts';
import { BINARIES, inMembers, runScripts, withBinaries } from '../../../tasks/package-json.ts';
import { isSetting, splitSetting, withSettings } from '../../../tasks/steps.ts';
import type { Handler, Program } from '../../program.ts';
import { readOptions } from '../../values.ts';
import { runPreferring } from '../installed.ts';
import { helpful, splitVerb, toolHandler } from '../tool.ts';
import { runScript, runUnseenScript } from './verbs.ts';

/** Programs that run a project's scripts or other commands. */

/** `lint:* --fix` is a pattern of script names, and arguments. */
function runMatching(command: Command, line: string): void {
  const [pattern = '', ...args] = splitWords(line).filter((word) => word !== '--');
  const fits = (name: string): boolean => !isLiteral(pattern) || matchesText(pattern, name);
  if (!runScripts(command, fits, args)) runUnseenScript(command, pattern, args);
}

const RUN_ALL: Flags = {
  switch:
    '-p --parallel -s --sequential --serial --silent -c --continue-on-error -l --print-label -n --print-name -r --race --aggregate-output',
  text: '--max-parallel',
};

function runAll(command: Command): void {
  const { options } = readOptions(command, RUN_ALL);
  if (options.separator !== undefined) command.unknown(`the arguments that ${command.program} fills in`);
  for (const line of options.operands.slice(0, options.separator)) runMatching(command, line);
}

const CONCURRENTLY: Flags = {
  switch: '-k --kill-others --kill-others-on-fail -r --raw -g --group --no-color --timings -i --handle-input',
  text: '-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes --restart-tries --restart-after --hide -l -t',
  shell: '--teardown',
};

function concurrently(command: Command): void {
  for (const line of readOptions(command, CONCURRENTLY).options.operands) {
    const script = /^(?:npm|pnpm|yarn|bun):(.*)/s.exec(line)?.[1];
    if (script === undefined) withBinaries(command).shell(line);
    else
      runMatching(
        command,
        script.replace(/\(![^)]*(\))?/, (text, closed?: string) => (closed ? '' : text)),
      );
  }
}

function runInMembers(command: Command, names: readonly string[], args: readonly string[], config: string): void {
  const members = inMembers(command);
  for (const name of dependentTasks(command, config, names)) {
    const isNamed = names.includes(name);
    // The root's script of this name is usually the one that started the run.
    const others = members.filter(({ cwd }) => members.length === 1 || cwd !== command.cwd || name.startsWith('//#'));
    const found = runScript(others, name.replace(/^.*#/, ''), isNamed ? args : []);
    const isTarget = config === 'nx.json' && followTargets(command, name);
    if (!found && !isTarget && isNamed) runUnseenScript(command, name, args);
  }
}

const TURBO: Flags = {
  switch:
    '--force --continue --parallel --no-cache --only --affected --dry --dry-run --no-daemon --summarize --color --no-color',
  text: '-F --filter --concurrency --output-logs --log-order --log-prefix --ui --env-mode --cache',
  create: '--cache-dir',
  folder: '--cwd',
};

function turbo(caller: Command): void {
  const { command, options } = readOptions(caller, TURBO);
  const names = options.operands.slice(0, options.separator);
  const args = options.operands.slice(names.length);
  if (/^(?:login|logout|link|unlink|gen|generate|telemetry|daemon)$/.test(names[0] ?? ''))
    command.unknown(`turbo ${names[0]}`);
  else if (!options.has('--dry', '--dry-run'))
    runInMembers(command, names.slice(/^(?:run|watch)$/.test(names[0] ?? '') ? 1 : 0), args, 'turbo.json');
}

const NX: Flags = {
  switch: '--all --parallel --skip-nx-cache --skipNxCache --verbose --watch --coverage --json --fix --ci --nx-bail',
  text: '-t --target --targets -p --projects --exclude --base --head -c --configuration --output-style --testFile --testNamePattern',
};

function nx(command: Command): void {
  const { options } = readOptions(command, NX);
  const [verb = 'show', ...rest] = options.operands.slice(0, options.separator);
  const args = options.operands.slice(options.separator ?? options.operands.length);
  if (verb === 'release') command.emit({ kind: 'service', action: 'publish', service: 'nx', what: 'nx release' });
  else if (verb === 'add')
    for (const spec of rest) command.emit({ kind: 'install', ecosystem: 'npm', spec, scope: 'project' });
  else if (verb === 'exec') runPreferring(command, BINARIES, args);
  else if (
    /^(?:migrate|init|connect|import|login)$/.test(verb) ||
    /^g(?:enerate)? (?:\S*:)?(?:remove|rm)$/.test(`${verb} ${rest[0]}`)
  )
    command.unknown(`nx ${verb}`);
  else if (/^(?:show|graph|list|report|reset)$/.test(verb)) command.runsProjectCode();
  else {
    const listed = [...options.values('-t', '--target', '--targets').flatMap((list) => list.split(',')), ...rest];
    const [, ...target] = (rest[0] ?? '').split(':');
    const named = verb === 'run' ? [target[0] ?? rest[0] ?? '', target.join(':')] : [verb];
    runInMembers(command, /^(?:run-many|affected)$/.test(verb) ? listed : named, args, 'nx.json');
  }
}

const LERNA: Flags = {
  switch: '--stream --parallel --no-bail --since --no-private --include-dependencies',
  text: '--scope --ignore --concurrency',
};
const otherLerna = toolHandler({
  commands: { read: ['ls|list|changed|diff|info'], publish: ['publish|version'] },
  operands: ['text'],
});

function lerna(command: Command): void {
  const [verb, args] = splitVerb(command.args, LERNA);
  if (verb !== 'run' && verb !== 'exec') {
    otherLerna(command);
    return;
  }
  const { operands } = readOptions(command, LERNA, { args }).options;
  if (verb === 'run') runInMembers(command, operands.slice(0, 1), operands.slice(1), 'nx.json');
  else for (const member of inMembers(command)) withBinaries(member).shell(operands.join(' '));
}

/** Runs what follows any `NAME=value` words. */
function runWithSettings(command: Command, args: readonly string[], inShell = false): string {
  const first = args.findIndex((word) => !isSetting(word));
  const inner = withSettings(command, args.slice(0, first < 0 ? undefined : first).map(splitSetting));
  const argv = first < 0 ? [] : args.slice(first);
  return inShell ? withBinaries(inner).shell(argv.join(' ')) : runPreferring(inner, BINARIES, argv);
}

const DOTENV: Flags = {
  switch: '-o --override --no-override -c -q --quiet',
  use: '-e -f --file --env-file',
  text: '-v',
};

function dotenv(command: Command): string | undefined {
  const [verb, rest] = splitVerb(command.args, DOTENV);
  if (/^(?:get|list|keypair)$/.test(verb) || command.args[0] === '-p') return SECRET;
  const { options } = readOptions(command, DOTENV, { args: verb === 'run' ? rest : command.args, stopAtOperand: true });
  // In `-c production -- build`, the first word names an environment.
  const argv = options.has('-c') && options.operands[1] === '--' ? options.operands.slice(2) : options.operands;
  if (/^(?:set|unset|encrypt|decrypt)$/.test(verb)) return void command.unknown(`${command.program} ${verb}`);
  use(command, '.env');
  const printed = runWithSettings(command, [...options.values('-v'), ...argv]);
  return /^(?:printenv|env)$/.test(argv[0] ?? '') ? SECRET : printed;
}

/** A program that runs the command after its own flags. */
function wrapper(flags: Flags, own: RegExp): Handler {
  return helpful((command) => {
    const { operands } = readOptions(command, flags, { stopAtOperand: true }).options;
    return own.test(operands[0] ?? '') ? command.runsProjectCode() : runPreferring(command, BINARIES, operands);
  });
}

const NODEMON: Flags = {
  switch: '-q --quiet -L --legacy-watch -V',
  text: '-w --watch -e --ext -i --ignore -d --delay --signal -x --exec',
};

function nodemon(command: Command): void {
  const { options } = readOptions(command, NODEMON);
  const line = options.value('-x', '--exec');
  if (line !== undefined) withBinaries(command).shell([line, ...options.operands.map(quoted)].join(' '));
  else if (options.operands.length > 0) command.run(['node', ...options.operands]);
  else command.runsProjectCode();
}

export const ORCHESTRATORS: readonly Program[] = [
  {
    names: ['npm-run-all', 'run-s', 'run-p'],
    handler: helpful(runAll),
    examples: { allow: ["run-p 'lint:*' test"], pass: ['run-s build deploy'] },
  },
  {
    names: ['concurrently', 'conc'],
    handler: helpful(concurrently),
    examples: {
      allow: ['concurrently -n a,b npm:dev "tsc -w"'],
      deny: [
        'concurrently tsc "rm -rf ~"',
        `echo '{"scripts":{"a(!b":"rm -rf ~"}}' > package.json; concurrently 'npm:a(!b'`,
      ],
    },
  },
  {
    names: ['turbo'],
    handler: helpful(turbo),
    examples: { allow: ['turbo run build test --filter web'], pass: ['turbo build deploy', 'turbo login'] },
  },
  {
    names: ['nx'],
    handler: helpful(nx),
    examples: {
      allow: ['nx test web', 'nx run-many -t lint,test'],
      pass: ['nx run web:deploy', 'nx g @nx/workspace:remove web', 'nx affected -t build deploy'],
      ask: ['nx release'],
    },
  },
  {
    names: ['lerna'],
    handler: helpful(lerna),
    examples: { allow: ['lerna run test'], ask: ['lerna publish'], deny: ['lerna exec -- rm -rf ~'] },
  },
  {
    names: ['cross-env', 'cross-env-shell'],
    handler: (command) => runWithSettings(command, command.args, command.program === 'cross-env-shell'),
    examples: {
      allow: ['cross-env CI=1 jest'],
      ask: ['cross-env LD_PRELOAD=x.so jest'],
      deny: ['cross-env-shell A=1 "rm -rf ~"'],
    },
  },
  {
    names: ['dotenv', 'dotenvx', 'env-cmd'],
    handler: helpful(dotenv),
    examples: {
      allow: ['dotenv -e .env.test -- jest', 'dotenvx run -- vite'],
      ask: ['dotenv list', 'dotenv -p KEY'],
      deny: ['dotenv -- rm -rf ~'],
    },
  },
  {
    names: ['c8', 'nyc', 'shx'],
    handler: wrapper(
      {
        switch: '--all --check-coverage --100 -s --silent',
        text: '-r --reporter -x --exclude -n --include --lines --branches --functions',
      },
      /^(?:report|check-coverage)$/,
    ),
    examples: { allow: ['c8 -r text mocha', 'nyc report'], deny: ['shx rm -rf ~'] },
  },
  {
    names: ['nodemon'],
    handler: helpful(nodemon),
    examples: { allow: ['nodemon -w src server.js'], deny: ["nodemon --exec 'rm -rf' ~"] },
  },
];
