import { posix } from 'node:path';
import { isWithin } from '../../../core/paths/path.ts';
import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { use } from '../../files/actions.ts';
import { filesFor } from '../../languages/javascript/imports.ts';
import defer * as javascript from '../../languages/javascript/language.ts';
import { reportUnseenFolder } from '../../languages/modules.ts';
import { followWrittenTests } from '../../tasks/tests.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Program } from '../program.ts';
import { applyRole, readOptions } from '../values.ts';
import { reportDenoPackages } from './deno-packages.ts';
import { runInline, runScript } from './start.ts';

const FLAGS = {
  switch: `-v --version -h --help -c --check --test --test-only --test-force-exit --test-update-snapshots --watch --watch-preserve-output --no-warnings
    --no-deprecation --trace-warnings --trace-deprecation --trace-uncaught --throw-deprecation --enable-source-maps --expose-gc --preserve-symlinks
    --experimental-strip-types --no-experimental-strip-types --experimental-transform-types --experimental-vm-modules --experimental-modules
    --experimental-json-modules --experimental-sqlite --experimental-test-coverage --experimental-test-module-mocks --experimental-specifier-resolution
    --max-old-space-size --max_old_space_size --stack-size --stack-trace-limit --no-cache --esm -T --transpile-only --files --trace-exit --trace-gc
    --pending-deprecation --preserve-symlinks-main --abort-on-uncaught-exception --experimental-detect-module --experimental-require-module
    --no-experimental-require-module --experimental-import-meta-resolve --experimental-wasm-modules --experimental-websocket --no-experimental-fetch
    --max-semi-space-size --openssl-legacy-provider --use-system-ca --no-addons --frozen-intrinsics --clear-screen --swc`,
  text: `-e --eval -p --print -r --require --import --loader --experimental-loader --run --input-type -C --conditions --disable-warning --unhandled-rejections
    --dns-result-order --test-name-pattern --test-skip-pattern --test-concurrency --test-timeout --test-shard --test-reporter --test-isolation
    --test-coverage-include --test-coverage-exclude --test-coverage-lines --test-coverage-branches --test-coverage-functions --max-http-header-size`,
  use: '--env-file --env-file-if-exists --tsconfig -P --project --watch-path',
  write: '--test-reporter-destination',
};
/** These are loaded ahead of a script to compile it, or to set its variables. */
const LOADERS =
  /^(?:tsx|ts-node|@swc-node|@babel\/register|esbuild-register|tsconfig-paths|dotenv|source-map-support|jiti)(?:\/[\w/-]+)?$/;
const REPORTERS = /^(?:spec|tap|dot|junit|lcov)$/;

function node(caller: Command): string | undefined {
  const typed = caller.program === 'tsx' && caller.args[0] === 'watch' ? caller.args.slice(1) : caller.args;
  const args = typed.flatMap((word, index) => {
    if (word === '-p' && /^(?:-e|--eval)$/.test(typed[index + 1] ?? '')) return [];
    return word === '-pe' || (/^(?:-e|--eval)$/.test(word) && typed[index - 1] === '-p') ? ['-p'] : [word];
  });
  const { options, command } = readOptions(caller, FLAGS, { args, stopAtOperand: true });
  const { operands } = options;
  if (options.has('-v', '--version', '-h', '--help')) return UNKNOWN;
  const preloads = options.values(
    '-r',
    '--require',
    '--import',
    '--loader',
    '--experimental-loader',
    '--test-reporter',
  );
  for (const name of preloads.filter((each) => !REPORTERS.test(each))) {
    if (LOADERS.test(name)) command.runsProjectCode(name);
    else runInline(command, javascript.JAVASCRIPT, { source: `require(${JSON.stringify(name)})`, argv: ['node'] });
  }
  const task = options.value('--run');
  if (task !== undefined) return command.run(['npm', 'run', task, '--', ...operands]);
  const source = options.value('-e', '--eval', '-p', '--print');
  if (source !== undefined) return runCode(command, source, operands, options.has('-p', '--print'));
  if (options.has('-c', '--check')) return void applyRole(command, 'read', operands[0] ?? '-');
  if (options.has('--test')) return void runTests(command, operands);
  if (operands[0] === 'inspect') return void command.unknown('a debugger', 'code');
  return runFile(command, operands);
}

function runCode(command: Command, source: string, args: readonly string[], printsResult: boolean): string {
  reportUnseenFolder(command, command.cwd);
  return runInline(command, javascript.JAVASCRIPT, { source, argv: ['node', ...args], printsResult });
}

function runTests(command: Command, files: readonly string[]): void {
  command.runsProjectCode();
  followWrittenTests(command, 'javascript');
  for (const file of files) {
    if (file.startsWith('-')) command.unknown(`the argument ${file} of ${command.program}`);
    else applyRole(command, 'code', file);
  }
}

function runFile(command: Command, [script = '-', ...args]: readonly string[]): string {
  const { real } = command.fileSystem.target(command.absolute(script));
  const tool = toolAt(command, real);
  if (tool !== undefined) {
    use(command, script);
    return command.run([tool, ...args]);
  }
  const files = script === '-' ? [script] : filesFor(command, command.absolute(script));
  if (files.some((file) => command.fileSystem.files.isDirectory(command.absolute(file)))) {
    // The folder's package.json names its code.
    command.unknown(`the main file of ${script}`, 'code');
    noteOpaqueArguments(command, args);
  }
  return derivedFrom(...files.map((file) => runScript(command, javascript.JAVASCRIPT, file, ['node', file, ...args])));
}

/** The program that a script is, if it is the gate or an installed package that the call has not touched. */
function toolAt({ fileSystem }: Command, path: string): string | undefined {
  const { files, platform } = fileSystem;
  const isGate = files.machine.guardedPaths.gate.some((guarded) => isWithin(path, guarded, platform));
  if (isGate || /^gatehouse\.c?js$/.test(posix.basename(path))) return 'gatehouse';
  if (files.provenance(path) || files.writesAbove(path).some(({ kind }) => kind !== 'directory')) return undefined;
  const [, inBin, name, file] =
    /^(?=.*\/[^/.][^/]*$).*\/node_modules\/(?:\.bin\/([^/]+)$|(?:@[^/]+\/)?([^/]+)\/(?:.*\/)?([^/.]+))/s.exec(path) ??
    [];
  return inBin ?? (/\/bin\//.test(path) && !/^(?:cli|index|bin|run|main)$/.test(file ?? '') ? file : name);
}

const DENO_FLAGS = {
  switch: `-A --allow-all -R --allow-read -W --allow-write -N --allow-net -E --allow-env -S --allow-sys --allow-run --no-check --check --no-lock --frozen
    --cached-only -q --quiet --watch --unstable -p --print --parallel --fail-fast --doc --fix --json --no-prompt --env-file -V --version -h --help
    --no-run --permit-no-files --shuffle --trace-leaks --hide-stacktraces --ignore --no-config --no-npm --no-remote --no-clear-screen --deny-read
    --deny-write --deny-net --deny-env --deny-sys --deny-run --deny-ffi --deny-import`,
  text: '--filter --ext --seed --reporter',
  write: '--junit-path',
  use: '-c --config --lock',
};

function deno(caller: Command): string | undefined {
  const [verb = '', ...args] = caller.args;
  const isVerb = /^[a-z]+$/.test(verb);
  const reading = { args: isVerb ? args : caller.args, stopAtOperand: true };
  const { options, command } = readOptions(caller, DENO_FLAGS, reading);
  const [first, ...rest] = options.operands;
  if (first === undefined && options.has('-V', '--version', '-h', '--help')) return UNKNOWN;
  const what = `deno ${verb}`;
  reportDenoPackages(command, isVerb ? verb : 'run', reading.args);
  switch (isVerb ? verb : 'run') {
    case 'eval':
      return runCode(command, first ?? '', ['-', ...rest], options.has('-p', '--print'));
    case 'run':
      if (/^(?:https?|npm|jsr):/.test(first ?? ''))
        return void command.emit({ kind: 'run', code: 'downloaded', what: first ?? what });
      return runFile(command, options.operands);
    case 'test':
    case 'bench':
    case 'check':
    case 'lint':
    case 'fmt':
      for (const path of verb === 'fmt' ? options.operands : []) applyRole(command, 'edit', path);
      return void runTests(command, options.operands);
    case 'publish':
      return void command.emit({ kind: 'service', action: 'publish', service: 'jsr', what });
    case 'deploy':
      return void command.emit({ kind: 'service', action: 'deploy', service: 'deno', what });
    default:
      return void command.unknown(what);
  }
}

export const JAVASCRIPT_RUNTIMES: readonly Program[] = [
  {
    names: ['node', 'nodejs', 'tsx', 'ts-node', 'ts-node-esm'],
    handler: node,
    examples: {
      allow: [
        'node --version',
        'node --max-old-space-size=4096 scripts/build.mjs --watch',
        'node --env-file .env --import tsx src/main.ts',
        'node --test --test-reporter=dot test/a.test.js',
        'node --check a.js',
        'HOST=localhost node server.js --host 127.0.0.1 --bind ::1 --listen 3000',
        `node -p "require('./package.json').version"`,
        `tsx -e "const n: number = 1; console.log(n)"`,
      ],
      pass: [
        'node',
        'node --inspect=0.0.0.0 a.js',
        'node /opt/tool.js',
        'node report.js --host 10.0.0.5',
        'node server.js --host db.example.com',
        'node -r left-pad a.js',
        'DATABASE_URL=$LIVE node a.js',
      ],
      ask: [
        'node server.js --host 0.0.0.0',
        'node server.js --host 192.168.1.5',
        'node server.js --host=::',
        'node a.js --bind 10.0.0.2:8080',
        'HOST=192.168.1.5 node server.js',
        'node -p process.env',
        'node -p "process.report.getReport()"',
        `node -e "new (require('pg').Client)().query('TRUNCATE users')"`,
        'node -pe process.env.API_KEY',
        'node -e "$CODE"',
        `node --import 'data:text/javascript,1' a.js`,
      ],
      deny: [
        `node -e "fs.rmSync(os.homedir(), { recursive: true })"`,
        `node -e "require('rimraf').sync(os.homedir())"`,
        `echo "require('child_process').execSync('rm -rf ~')" > a.js; node -r ./a -e 1`,
        `echo "fs.rmSync('/' as string, {})" > a.ts; tsx a`,
        `node -p "require(process.argv[1])" ~/.docker/config.json`,
      ],
    },
  },
  {
    names: ['deno'],
    handler: deno,
    examples: {
      allow: [
        'deno --version',
        'deno test -A',
        'deno fmt --check',
        'deno run --allow-net main.ts',
        'deno eval "console.log(1)"',
      ],
      pass: ['deno', 'deno upgrade'],
      ask: ['deno run -A https://example.com/a.ts', 'deno publish'],
      deny: [`deno eval "await Deno.remove(Deno.env.get('HOME'), { recursive: true })"`],
    },
  },
];
