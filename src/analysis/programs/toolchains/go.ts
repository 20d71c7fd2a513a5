import { posix } from 'node:path';
import { TOKEN } from '../../../core/text/holes.ts';
import { inherited } from '../../shells/environment.ts';
import { noteWrittenSource, runUnseenTask } from '../../tasks/unseen.ts';
import type { Line, LineHandlers } from '../program.ts';
import { noteKnownPathsInFlags } from '../unlisted.ts';

/** Linker flags that name a program to run, and flags that wrap the build in one. */
const RUNS_ANOTHER = /(?:^|[\s='"])--?(?:extld|extar|exec|toolexec|vettool)(?:[\s=]|$)/;

/** The flags that `go` hands to its compiler or linker, of which some write. `-X` only sets a string. */
function flagsHandedOn(args: readonly string[]): string[] {
  return args
    .map((word, index) => (/^--?\w+flags$/.test(word) ? `${word}=${args[index + 1] ?? ''}` : word))
    .filter((word) => /^--?\w+flags=/.test(word))
    .map((word) => word.replace(/-X[ =](?:'[^']*'|"[^"]*"|\S*)/g, ''));
}

function noteBuildFlags({ command }: Line): void {
  const wrapper = command.args.find((word) => RUNS_ANOTHER.test(word));
  if (wrapper !== undefined) command.unknown(`the program that ${wrapper} runs`);
  noteKnownPathsInFlags(command, flagsHandedOn(command.args));
}

function isModulePath(spec: string): boolean {
  return spec.includes('@') || /^[\w-]+(?:\.[\w-]+)+\//.test(spec);
}

function programOf(spec: string): string {
  return posix.basename(spec.replace(/@.*/s, '').replace(/\/v\d+$/, ''));
}

function run(line: Line): string | undefined {
  const { command, options } = line;
  noteBuildFlags(line);
  const [target = '.', ...rest] = options.operands;
  if (target.includes('@')) {
    command.emit({ kind: 'install', ecosystem: 'go', spec: target, scope: 'once' });
    return command.run([programOf(target), ...rest]);
  }
  command.emit({ kind: 'restore', ecosystem: 'go', folder: command.cwd });
  for (const path of [target, ...rest.filter((word) => word.endsWith('.go'))]) {
    command.in(path).runsProjectCode(`go run ${path}`);
    noteWrittenSource(command, path);
  }
  return void runUnseenTask(command, programOf(target), rest);
}

function fetchModules({ command, words: [verb], options }: Line): void {
  const modules = options.operands.filter((spec) => isModulePath(spec) && !spec.endsWith('@none'));
  const scope = verb === 'install' ? 'global' : 'project';
  for (const spec of modules) command.emit({ kind: 'install', ecosystem: 'go', spec, scope });
  if (verb === 'install' && modules.some((spec) => spec.includes('@'))) return;
  command.emit({ kind: 'restore', ecosystem: 'go', folder: command.cwd });
  command.runsProjectCode(`go ${verb}`);
  if (verb === 'install') command.emit({ kind: 'system', action: 'change', what: "the programs in Go's bin folder" });
}

/** The folders are Go's defaults, so that a path below one is placed outside the workspace. */
function environment({ command, options }: Line): string | undefined {
  const home = inherited(command, 'HOME');
  const known = new Map([
    ['GOPATH', `${home}/go`],
    ['GOMODCACHE', `${home}/go/pkg/mod`],
    ['GOCACHE', `${home}/.cache/go-build`],
    ['GOROOT', '/usr/local/go'],
    ...['GOOS', 'GOARCH', 'GOVERSION'].map((name) => [name, TOKEN] as const),
  ]);
  const [name = ''] = options.operands;
  const isOneValue = options.operands.length === 1 && options.flags.length === 0;
  const value = isOneValue && !command.frame.env.has(name) ? known.get(name) : undefined;
  return value && `${value}\n`;
}

export const GO: LineHandlers = {
  run,
  fetch: fetchModules,
  env: environment,
  build: noteBuildFlags,
  /** Each package that is listed stands for its folder. */
  list: ({ options: { flags, operands } }) =>
    flags.length === 0 && operands.every((word) => /^\.[\w./-]*$/.test(word)) ? './**\n' : undefined,
  /** What follows `--` is for `go test`. */
  test({ command, options: { operands, separator } }) {
    if (separator !== undefined) command.run(['go', 'test', ...operands.slice(separator)]);
  },
};
