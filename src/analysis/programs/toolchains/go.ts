import { posix } from 'node:path';
import type { Flags } from '../../../core/program.ts';
import { TOKEN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { inherited } from '../../shells/environment.ts';
import { noteWrittenSource, runUnseenTask } from '../../tasks/unseen.ts';
import type { Program } from '../program.ts';
import { noteKnownPathsInFlags } from '../unlisted.ts';
import { readOptions } from '../values.ts';
import { helpful, joinFlags, restore, toolHandler } from './tool.ts';

const BUILD: Flags = {
  switch: '-a -n -v -x -u -t -d -race -msan -asan -cover -trimpath -work -buildvcs -json -tool -modcacherw',
  text: '-p -tags -mod -ldflags -gcflags -asmflags -buildmode -covermode -coverpkg -pgo -run -skip -bench -fuzz -list -f',
  folder: '-C',
  shell: '-exec -toolexec -vettool',
  code: '-overlay -modfile',
};
/** Linker flags that name a program to run, and flags that wrap the build in one. */
const RUNS_ANOTHER = /(?:^|[\s='"])--?(?:extld|extar|exec|toolexec|vettool)(?:[\s=]|$)/;

/** The flags that `go` hands to its compiler or linker, of which some write. `-X` only sets a string. */
function flagsHandedOn(args: readonly string[]): string[] {
  return args
    .map((word, index) => (/^--?\w+flags$/.test(word) ? `${word}=${args[index + 1] ?? ''}` : word))
    .filter((word) => /^--?\w+flags=/.test(word))
    .map((word) => word.replace(/-X[ =](?:'[^']*'|"[^"]*"|\S*)/g, ''));
}

const table = toolHandler({
  commands: {
    inert: ['version|help|telemetry $', 'version|help|doc'],
    develop: [
      'build|test|vet|list|generate|fmt|fix|clean',
      'mod tidy|download|verify|vendor|graph|why|init|edit',
      'work init|use|sync|edit|vendor',
      'tool cover|covdata|pprof|trace|nm|objdump|vet|compile|test2json|buildid',
      'tool dist list|env|version',
    ],
    configure: ['clean -modcache', 'clean -i', 'telemetry'],
    unknown: ['mod edit -replace|-require|-tool', 'mod|work vendor -o'],
  },
  flags: joinFlags(BUILD, { switch: '-modcache -i', text: '-replace -require', read: '-func -html' }),
  outputs: '-o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir -output',
  hosts: '-http',
  wordFlags: true,
  restores: true,
  ecosystem: 'go',
});

function isModulePath(spec: string): boolean {
  return spec.includes('@') || /^[\w-]+(?:\.[\w-]+)+\//.test(spec);
}

function programOf(spec: string): string {
  return posix.basename(spec.replace(/@.*/s, '').replace(/\/v\d+$/, ''));
}

function run(caller: Command, args: readonly string[]): string | undefined {
  const { command, options } = readOptions(caller, BUILD, { args, words: true, stopAtOperand: true });
  const [target = '.', ...rest] = args.slice(args.length - options.operands.length);
  if (target.includes('@')) {
    command.emit({ kind: 'install', ecosystem: 'go', spec: target, scope: 'once' });
    return command.run([programOf(target), ...rest]);
  }
  restore(command, 'go');
  for (const path of [target, ...rest.filter((word) => word.endsWith('.go'))]) {
    command.in(path).runsProjectCode(`go run ${path}`);
    noteWrittenSource(command, path);
  }
  return void runUnseenTask(command, programOf(target), rest);
}

function fetchModules(caller: Command, verb: string, args: readonly string[]): void {
  const { command, options } = readOptions(caller, BUILD, { args, words: true });
  const modules = options.operands.filter((spec) => isModulePath(spec) && !spec.endsWith('@none'));
  const scope = verb === 'install' ? 'global' : 'project';
  for (const spec of modules) command.emit({ kind: 'install', ecosystem: 'go', spec, scope });
  if (verb === 'install' && modules.some((spec) => spec.includes('@'))) return;
  restore(command, 'go');
  command.runsProjectCode(`go ${verb}`);
  if (verb === 'install') command.emit({ kind: 'system', action: 'change', what: "the programs in Go's bin folder" });
}

/** The folders are Go's defaults, so that a path below one is placed outside the workspace. */
function environment(command: Command, args: readonly string[]): string | undefined {
  if (args.some((word) => /^--?[wu]$/.test(word)))
    return void command.emit({ kind: 'system', action: 'change', what: `go env ${args.join(' ')}` });
  const home = inherited(command, 'HOME');
  const known = new Map([
    ['GOPATH', `${home}/go`],
    ['GOMODCACHE', `${home}/go/pkg/mod`],
    ['GOCACHE', `${home}/.cache/go-build`],
    ['GOROOT', '/usr/local/go'],
    ...['GOOS', 'GOARCH', 'GOVERSION'].map((name) => [name, TOKEN] as const),
  ]);
  const [name = ''] = args;
  const value = args.length === 1 && !command.frame.env.has(name) ? known.get(name) : undefined;
  return value && `${value}\n`;
}

function go(caller: Command): string | undefined {
  const [flag, folder = '.'] = caller.args;
  const command = flag === '-C' ? caller.in(folder) : caller;
  const all = caller.args.slice(flag === '-C' ? 2 : 0);
  const [verb = 'help', ...args] = all;
  const wrapper = args.find((word) => RUNS_ANOTHER.test(word));
  if (wrapper !== undefined) command.unknown(`the program that ${wrapper} runs`);
  noteKnownPathsInFlags(command, flagsHandedOn(args));
  if (verb === 'run') return run(command, args);
  if (verb === 'env') return environment(command, args);
  if (verb === 'get' || verb === 'install') return void fetchModules(command, verb, args);
  if (verb === 'mod' && args[0] === 'download' && args.some(isModulePath))
    return void fetchModules(command, verb, args.slice(1));
  if (verb === 'tool' && /^(?:golangci-lint|staticcheck|govulncheck|goreleaser|gotestsum)$/.test(args[0] ?? ''))
    return command.run(args);
  if (verb === 'list' && args.every((word) => /^\.[\w./-]*$/.test(word))) {
    table(command, all);
    // Each package stands for its folder.
    return './**\n';
  }
  // The test binary takes its own flags under a longer name too.
  return table(
    command,
    all.map((word) => word.replace(/^(--?)test\./, '$1')),
  );
}

export const GO: readonly Program[] = [
  {
    names: ['go'],
    versioned: true,
    handler: helpful(go),
    examples: {
      allow: [
        'go test -count=1 -race -run TestX ./...',
        'go build -ldflags "-s -w" -o /tmp/app ./cmd/app && /tmp/app --help',
        'go build -o /dev/null .',
        'go build -ldflags "-X main.data=/etc/app" .',
        'go mod tidy',
        'go test $(go list ./... | grep -v /vendor/)',
        'go run ./cmd/app list',
        'go doc fmt.Println',
        'go tool cover -func=c.out',
        'cat "$(go env GOMODCACHE)/x/go.mod"',
      ],
      pass: [
        'go get example.com/x@v1.0.0',
        'go install example.com/x@latest',
        'go run example.com/x@latest',
        'go run /tmp/x.go',
        "echo 'package main' > main.go; go run .",
        'go run ./cmd/deploy',
        'go env -w GOPROXY=x',
        'go clean -modcache',
        'go tool dist clean',
        'go build -ldflags=-extld=./x .',
        'go build -ldflags "-o $HOME/x" .',
        'go build -gcflags=-json=0,$HOME/x .',
      ],
      ask: [
        'rm -rf $(go list ./...)',
        'go build -o /usr/local/bin/x .',
        'go test -test.coverprofile ~/.bashrc',
        'go tool pprof -http 0.0.0.0:80 p',
      ],
      deny: ["go test -exec 'rm -rf ~' .", "go build --toolexec='rm -rf ~' ."],
    },
  },
];
