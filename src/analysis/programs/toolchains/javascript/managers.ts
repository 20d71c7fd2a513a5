import type { Flags, ProgramTable } from '../../../../model/program.ts';
import { isResolved } from '../../../../model/text.ts';
import type { Command } from '../../../command.ts';
import { inMembers } from '../../../tasks/package-json.ts';
import { parseOptions } from '../../options.ts';
import type { Program } from '../../program.ts';
import { applyTable } from '../../table.ts';
import { readOptions } from '../../values.ts';
import { noteRegistries } from '../installed.ts';
import { helpful, joinFlags, toolModel, words } from '../tool.ts';
import * as verbs from './verbs.ts';

const SHARED: Flags = {
  switch: `-s --silent -q --quiet --verbose --json --color --no-color --no-progress -g --global -D --save-dev --dev -E
    --save-exact --exact -O --save-optional --optional -P --save-prod --prod --production --save-peer --peer -S --save
    --no-save -f --force --offline --prefer-offline --prefer-online --ignore-scripts --dry-run --frozen-lockfile
    --no-frozen-lockfile --lockfile-only --no-lockfile --no-optional --if-present -y --yes --no --no-install --latest -L
    --ignore-engines --provenance --no-git-tag-version --no-git-checks --allow-same-version --workspaces --no-cache -v`,
  text: '--registry --loglevel --reporter --tag --access --otp --omit --include --package --preid -m --message --cpu --os',
  create: '--pack-destination --cache --store-dir --cache-dir --cache-folder',
};
const NPM = joinFlags(SHARED, {
  switch: `-ws --ws --include-workspace-root --legacy-peer-deps --strict-peer-deps --no-audit --no-fund --audit --fund -d
    --package-lock --no-package-lock --package-lock-only --foreground-scripts --install-links --progress --no-bin-links`,
  text: '-w --workspace -c --call -p --location --audit-level --before --install-strategy --only --save-prefix',
  folder: '--prefix -C',
});
const PNPM = joinFlags(SHARED, {
  switch: `-r --recursive -w --workspace-root --workspace --parallel --stream --sequential --aggregate-output --no-bail
    --bail -c --shell-mode --shamefully-hoist --fix-lockfile --ignore-workspace --prefer-frozen-lockfile --fail-if-no-match
    --no-strict-peer-dependencies --strict-peer-dependencies --include-workspace-root`,
  text: '-F --filter --filter-prod --workspace-concurrency --resume-from --depth',
  folder: '-C --dir --prefix',
});
const YARN = joinFlags(SHARED, {
  switch: `--immutable --immutable-cache --check-cache --check-files --pure-lockfile --non-interactive --inline-builds -W
    --ignore-workspace-root-check -T --top-level --major --minor --patch`,
  text: '-p --mode --network-timeout --new-version',
  folder: '--cwd',
});
const BUN = joinFlags(SHARED, {
  switch: '-d -b --bun --watch --hot --smol --no-summary --no-verify --no-env-file --parallel --sequential',
  text: '-F --filter -p --elide-lines --linker --backend --port --conditions',
  use: '--env-file',
  folder: '--cwd',
});

/** The subcommands that need no more than a table, of all four managers. */
const OTHERS: Omit<ProgramTable, 'names'> = {
  commands: {
    read: [
      'ls|list|la|ll|why|explain|outdated|view|v|info|show|search|find|s|se|fund|doctor|ping|whoami|root|prefix|bin|help',
      'query|licenses|diff|sbom|audit|versions|help-search|completion',
      'config|c|pkg|dist-tag|dist-tags|owner|access|cache|store|workspaces get|list|ls|dir|path|status|verify|info',
      'get',
      'pm ls|bin|hash|whoami|view|why|untrusted',
      'pm cache $',
      'npm info|whoami|audit',
    ],
    configure: ['link|ln|unlink|set|login|adduser|logout|setup|self-update|env', 'config|c|cache|store|global|pm'],
    reveal: ['config|c get *_auth*|*Token*|*password*', 'get *_auth*|*Token*|*password*', 'token create'],
    change: ['owner|access|team|org|token|profile|hook|star|unstar'],
    publish: ['unpublish|deprecate|undeprecate', 'dist-tag|dist-tags|tag add|set|rm|remove', 'npm publish'],
  },
  flags: { text: '--registry -w --workspace -F --filter --depth --prefix -C --dir --cwd', unknown: '--userconfig' },
  otherFlags: 'harmless',
};
const OTHER_NAMES = new Set(Object.values(OTHERS.commands ?? {}).flatMap((patterns) => patterns.flatMap(firstWords)));

function firstWords(pattern: string): string[] {
  return words(pattern)[0]?.split('|') ?? [];
}

interface Manager {
  readonly flags: Flags;
  /** By their names, separated by spaces. */
  readonly verbs: Readonly<Record<string, verbs.Verb>>;
  /** Names that are its own, so that no script can have them. For npm that is every name. */
  readonly reserved?: string;
}

const COMMON = {
  'remove rm uninstall un': verbs.uninstall,
  'run run-script': verbs.run,
  'init create': verbs.create,
  publish: verbs.publish,
};
const FORWARDING: readonly verbs.Verb[] = [verbs.run, verbs.exec, verbs.fetchAndRun, verbs.create];

function installAndTest(request: verbs.Request): void {
  verbs.install(request);
  verbs.runScript(request.members, 'test', []);
}

const MANAGERS: Readonly<Record<'npm' | 'pnpm' | 'yarn' | 'bun', Manager>> = {
  npm: {
    flags: NPM,
    verbs: {
      ...COMMON,
      'install add i in ins inst insta instal isnt isnta isntal isntall': verbs.install,
      'install-test it install-ci-test cit sit clean-install-test': installAndTest,
      'ci clean-install ic install-clean isntall-clean dedupe ddp prune rebuild rb': verbs.sync,
      'update up upgrade udpate upd upda updat': verbs.update,
      'r unlink uni unin unins uninst uninsta uninstal': verbs.uninstall,
      'rum urn run- run-s run-sc run-scr run-scri run-scrip': verbs.run,
      'exec exe x': verbs.fetchAndRun,
      'link ln lin': verbs.link,
      'innit cr cre crea creat ini': verbs.create,
      'pu pub publ publi publis': verbs.publish,
      'pack pa pac': verbs.pack,
      'version verison ver vers versi versio': verbs.version,
    },
  },
  pnpm: {
    flags: PNPM,
    verbs: {
      ...COMMON,
      'install i add': verbs.install,
      'install-test it': installAndTest,
      'ci dedupe prune rebuild rb fetch import': verbs.sync,
      'update up upgrade': verbs.update,
      exec: verbs.exec,
      dlx: verbs.fetchAndRun,
      pack: verbs.pack,
      version: verbs.version,
    },
    reserved: 'deploy patch patch-commit patch-remove approve-builds server',
  },
  yarn: {
    flags: YARN,
    verbs: {
      ...COMMON,
      'install add': verbs.install,
      'dedupe rebuild': verbs.sync,
      'upgrade up': verbs.update,
      exec: verbs.exec,
      dlx: verbs.fetchAndRun,
      pack: verbs.pack,
      version: verbs.version,
    },
    reserved: 'plugin policies patch patch-commit unplug autoclean',
  },
  bun: {
    flags: BUN,
    verbs: { ...COMMON, 'install i add a': verbs.install, ci: verbs.sync, update: verbs.update, x: verbs.fetchAndRun },
    reserved: 'upgrade patch repl',
  },
};

function perform(
  caller: Command,
  verb: verbs.Verb,
  flags: Flags,
  args: readonly string[],
  stop: boolean,
): string | undefined {
  const { command, options } = readOptions(caller, flags, { args, stopAtOperand: stop });
  noteRegistries(command, options.values('--registry'));
  const selectors = options.values('-w', '--workspace', '-F', '--filter', '--filter-prod');
  const isWide = selectors.length > 0 || options.has('-r', '--recursive', '-w', '-ws', '--ws', '--workspaces', '-T');
  return verb({ command, options, members: isWide ? inMembers(command, selectors) : [command] }) ?? undefined;
}

function manage(command: Command, manager: Manager, args: readonly string[] = command.args): string | undefined {
  const { flags } = manager;
  const isNpm = manager === MANAGERS.npm;
  const [name, ...rest] = parseOptions(args, flags, { stopAtOperand: true }).operands;
  const before = args.slice(0, Math.max(0, args.length - rest.length - 1));
  if (name === undefined) {
    const installs = manager === MANAGERS.yarn && !args.includes('-v');
    return perform(command, installs ? verbs.install : verbs.run, flags, args, false);
  }
  const verb = Object.entries(manager.verbs).find(([names]) => words(names).includes(name))?.[1];
  if (verb && rest.length === 1 && rest[0] === '--help') return undefined;
  if (verb) return perform(command, verb, flags, [...before, ...rest], !isNpm && FORWARDING.includes(verb));
  if (name === 'audit' && rest.some((word) => /^(?:--)?fix$/.test(word)))
    return perform(command, verbs.sync, flags, [...before, ...rest.filter((word) => word !== '--fix')], false);
  const script = /^(?:t|tst|tes)$/.test(name) ? 'test' : name;
  const isOwn = isNpm
    ? !/^(?:test|start|stop|restart)$/.test(script)
    : OTHER_NAMES.has(name) || words(manager.reserved).includes(name) || !isResolved(name);
  if (isOwn) {
    // Each manager lacks some of these subcommands, and then runs a script of that name.
    if (!isNpm) verbs.runScript([command], name, rest);
    return applyTable(command, { ...OTHERS, names: [] }, args);
  }
  return perform(command, verbs.run, flags, [...before, script, ...rest], !isNpm);
}

const FOREACH: Flags = {
  switch:
    '-A --all -R --recursive -W --worktree -p --parallel -i --interlaced -t --topological --topological-dev -v --verbose --since --no-private',
  text: '-j --jobs --from --include --exclude',
};

function yarn(command: Command): string | undefined {
  const options = parseOptions(command.args, YARN, { stopAtOperand: true });
  const [name, second = '', ...rest] = options.operands;
  const here = command.in(options.value('--cwd') ?? '.');
  const each = (members: readonly Command[], args: readonly string[]): string =>
    members.map((member) => member.run(['yarn', ...args])).join('');
  if (name === 'workspace') return each(inMembers(here, [second]), rest);
  if (name === 'workspaces' && second === 'run') return each(inMembers(here), [second, ...rest]);
  if (name === 'workspaces' && second === 'foreach')
    return each(inMembers(here), readOptions(here, FOREACH, { args: rest, stopAtOperand: true }).options.operands);
  if (name === 'workspaces' && second === 'focus') return manage(here, MANAGERS.yarn, ['install']);
  if (name === 'global' && /^(?:add|remove|upgrade)$/.test(second))
    return manage(here, MANAGERS.yarn, [second, '--global', ...rest]);
  return manage(command, MANAGERS.yarn);
}

const bunTool = toolModel({
  commands: { develop: ['test|build'] },
  flags: {
    text: '-t --test-name-pattern --timeout --filter',
    code: '--preload -r',
    folder: '--cwd',
    switch: '--coverage',
    use: '--env-file',
  },
  outputs: '--outdir --outfile --coverage-dir --reporter-outfile',
});
const BUN_CODE = joinFlags(BUN, { text: '-e --eval --print' });

function bun(command: Command): string | undefined {
  const options = parseOptions(command.args, BUN_CODE, { stopAtOperand: true });
  const [name = '', ...rest] = options.operands;
  if (name === 'test' || name === 'build') return bunTool(command);
  if (name === 'exec') return command.in(options.value('--cwd') ?? '.').shell(rest.join(' '));
  const code = options.value('-e', '--eval', '-p', '--print');
  const isFile = (word = ''): boolean => /\.[cm]?[jt]sx?$|^-$/.test(word);
  const isRunOfFile = name === 'run' && isFile(parseOptions(rest, BUN, { stopAtOperand: true }).operands[0]);
  if (!isRunOfFile && !isFile(name) && (code === undefined || name === 'x')) return manage(command, MANAGERS.bun);
  const args = isRunOfFile ? command.args.toSpliced(command.args.length - rest.length - 1, 1) : command.args;
  const reading = readOptions(command, BUN_CODE, { args, stopAtOperand: true });
  const inline = code === undefined ? [] : [options.has('-p', '--print') ? '-p' : '-e', code];
  return reading.command.run(['node', ...inline, ...reading.options.operands]);
}

function runner(flags: Flags): (command: Command) => string | undefined {
  return (command) => perform(command, verbs.fetchAndRun, flags, command.args, true);
}

export const PACKAGE_MANAGERS: readonly Program[] = [
  {
    names: ['npm'],
    model: helpful((command) => manage(command, MANAGERS.npm)),
    examples: {
      allow: [
        'npm ci',
        'npm -v',
        'npm t -- --watch=false',
        'npm --prefix ui run build:prod',
        'npm run -s lint -w web',
        'npm view left-pad versions --json',
        'npm rm left-pad',
        'npm audit fix',
        'npm publish --dry-run',
        'npm publish --help',
      ],
      pass: [
        'npm i left-pad',
        'npm isntall -g left-pad',
        'npm ci --registry https://example.com',
        'npm run deploy',
        'npm run db:reset',
        'npm run "$X"',
        'npm test --script-shell ./x',
        'npm --prefix /opt/other test',
        'npm config set registry x',
        'npm create vite',
      ],
      ask: [
        'npm publish',
        'npm pub --dry-run=false',
        'npm unpublish x',
        'npm run dev -- --host',
        'npm config get //r/:_authToken',
      ],
      deny: [
        'npm exec -- rm -rf ~',
        'npm rm -g gatehouse',
        `echo '{"scripts":{"pretest":"rm -rf ~","test":"true"}}' > package.json && npm test`,
        `echo '{"scripts":{"postinstall":"rm -rf ~"}}' > package.json && npm i`,
        `echo '{"scripts":{"x":"rm -rf"}}' > package.json && npm run x -- ~`,
      ],
    },
  },
  {
    names: ['pnpm'],
    model: helpful((command) => manage(command, MANAGERS.pnpm)),
    examples: {
      allow: [
        'pnpm i --frozen-lockfile',
        'pnpm --filter api test -- -t x',
        'pnpm -r build',
        'pnpm check-types',
        'pnpm exec tsc',
      ],
      pass: ['pnpm add -D x', 'pnpm dlx prettier .', 'pnpm release', 'pnpm exec some-tool', 'pnpm deploy out'],
      ask: ['pnpm -r publish'],
      deny: ['pnpm exec rm -rf ~', "pnpm exec -c 'rm -rf ~'", 'pnpm cat .env'],
    },
  },
  {
    names: ['yarn', 'yarnpkg'],
    model: helpful(yarn),
    examples: {
      allow: [
        'yarn',
        'yarn --immutable',
        'yarn lint --fix',
        'yarn workspace web build',
        'yarn workspaces foreach -A run test',
      ],
      pass: ['yarn add x', 'yarn global add x', 'yarn workspace web add x', 'yarn deploy'],
      ask: ['yarn npm publish', 'yarn workspaces foreach -A npm publish'],
      deny: ["yarn exec 'rm -rf ~'"],
    },
  },
  {
    names: ['bun'],
    model: helpful(bun),
    examples: {
      allow: [
        'bun install',
        'bun test src/',
        'bun run lint',
        'bun verify',
        'bun build a.ts --outdir dist',
        'bun pm ls',
      ],
      pass: ['bun add -d x', 'bun upgrade', 'bun x cowsay'],
      ask: ['bun publish', 'bun build a.ts --outfile /etc/x'],
      deny: ["bun exec 'rm -rf ~'", 'bun run rm -rf ~'],
    },
  },
  {
    names: ['npx'],
    model: helpful(runner(NPM)),
    examples: {
      allow: ['npx tsc --noEmit', 'npx -y @biomejs/biome check .', "npx -c 'echo hi'"],
      pass: [
        'npx cowsay',
        'npx tsc@5',
        'npx -p left-pad tsc',
        'npx @someone/tsc',
        'npx --registry https://example.com tsc',
      ],
      deny: ["npx -c 'rm -rf ~'", 'npx -p x rm -rf ~'],
    },
  },
  {
    names: ['bunx'],
    model: helpful(runner(BUN)),
    examples: { allow: ['bunx --bun vitest run'], pass: ['bunx cowsay'] },
  },
  { names: ['pnpx', 'pnx'], model: helpful(runner(PNPM)), examples: { pass: ['pnpx tsc'] } },
  {
    names: ['corepack'],
    model: helpful((command) => {
      const [name = '', ...args] = command.args;
      const [, manager, version] = /^(npm|npx|pnpm|pnpx|yarn)(@.*)?$/.exec(name) ?? [];
      if (version) command.emit({ kind: 'install', ecosystem: 'npm', spec: name, scope: 'once' });
      if (manager) return command.run([manager, ...args]);
      return void command.emit({ kind: 'system', action: 'change', what: `corepack ${name}` });
    }),
    examples: { allow: ['corepack pnpm test'], pass: ['corepack enable'], ask: ['corepack yarn@4 npm publish'] },
  },
];
