import type { Flags } from '../../../../core/program.ts';
import { isResolved, UNKNOWN } from '../../../../core/text/holes.ts';
import { splitWords } from '../../../../core/text/words.ts';
import type { Command } from '../../../engine/command.ts';
import { inMembers } from '../../../tasks/package-json.ts';
import { parseOptions } from '../../options.ts';
import type { Program } from '../../program.ts';
import { readOptions } from '../../values.ts';
import { noteRegistries } from '../installed.ts';
import { helpful, joinFlags, toolHandler } from '../tool.ts';
import { BUN, FORWARDING, MANAGERS, type Manager, NPM, OTHER_NAMES, others, PNPM, YARN } from './dialects.ts';
import * as verbs from './verbs.ts';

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

/** What is known of the folder that `root -g` or `bin -g` prints. */
function globalFolder(verb: string, args: readonly string[]): string | undefined {
  if (!args.includes('-g') && !args.includes('--global')) return undefined;
  if (verb === 'root') return `${UNKNOWN}/node_modules\n`;
  return verb === 'bin' ? `${UNKNOWN}/bin\n` : undefined;
}

function namesPlainSetting(args: readonly string[]): boolean {
  const key = args.find((word) => !/^(?:-|(?:get|list|ls)$)/.test(word));
  return key !== undefined && !/^npm(?:Registries|Scopes)/.test(key);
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
  const verb = Object.entries(manager.verbs).find(([names]) => splitWords(names).includes(name))?.[1];
  if (verb && rest.length === 1 && rest[0] === '--help') return undefined;
  if (verb) return perform(command, verb, flags, [...before, ...rest], !isNpm && FORWARDING.includes(verb));
  if (name === 'audit' && rest.some((word) => /^(?:--)?fix$/.test(word)))
    return perform(command, verbs.fixAudit, flags, [...before, ...rest.filter((word) => word !== '--fix')], false);
  const script = /^(?:t|tst|tes)$/.test(name) ? 'test' : name;
  const isOwn = isNpm
    ? !/^(?:test|start|stop|restart)$/.test(script)
    : OTHER_NAMES.has(name) || splitWords(manager.reserved).includes(name) || !isResolved(name);
  if (isOwn) {
    // Each manager lacks some of these subcommands, and then runs a script of that name.
    if (!isNpm) verbs.runScript([command], name, rest);
    // Only npm hides the tokens among its settings.
    if (!isNpm && /^(?:config|c|get)$/.test(name) && !namesPlainSetting(rest))
      command.emit({ kind: 'secret', action: 'fetch', what: 'registry settings' });
    const printed = others(command, args);
    return globalFolder(name, args) ?? printed;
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

const bunTool = toolHandler({
  commands: { develop: ['test|build'] },
  flags: {
    text: '-t --test-name-pattern --timeout --filter',
    code: '--preload -r',
    folder: '--cwd',
    switch: '--coverage',
    use: '--env-file',
  },
  outputs: '--outdir --outfile --coverage-dir --reporter-outfile',
  tests: 'javascript',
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
    handler: helpful((command) => manage(command, MANAGERS.npm)),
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
        'npm update -g typescript',
        'docker run node npm update -g',
        'npm i left-pad',
        'npm isntall -g left-pad',
        'npm ci --registry https://example.com',
        'npm run deploy',
        './node_modules/.bin/some-tool deploy',
        'npm run "$X"',
        'npm test --script-shell ./x',
        'npm --prefix /opt/other test',
        'npm config set registry x',
        'npm create vite',
        'npm audit fix --force',
        'npm audit --registry https://example.com',
        'npm run clean -- ~',
      ],
      ask: [
        'npm publish',
        'npm run db:reset',
        'node_modules/.bin/some-tool migrate:fresh',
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
    handler: helpful((command) => manage(command, MANAGERS.pnpm)),
    examples: {
      allow: [
        'pnpm i --frozen-lockfile',
        'pnpm --filter api test -- -t x',
        'pnpm -r build',
        'pnpm check-types',
        'pnpm exec tsc',
      ],
      pass: [
        'pnpm add -D x',
        'pnpm up --latest',
        'pnpm dlx prettier .',
        'pnpm release',
        'pnpm exec some-tool',
        'pnpm deploy out',
        'pnpm config list --json',
      ],
      ask: ['pnpm -r publish'],
      deny: ['pnpm exec rm -rf ~', "pnpm exec -c 'rm -rf ~'", 'pnpm cat .env'],
    },
  },
  {
    names: ['yarn', 'yarnpkg'],
    handler: helpful(yarn),
    examples: {
      allow: [
        'yarn',
        'yarn --immutable',
        'yarn lint --fix',
        'yarn workspace web build',
        'yarn workspaces foreach -A run test',
      ],
      pass: [
        'yarn add x',
        'yarn global add x',
        'yarn workspace web add x',
        'yarn deploy',
        'yarn config list',
        'yarn config get npmScopes',
      ],
      ask: ['yarn npm publish', 'yarn workspaces foreach -A npm publish'],
      deny: ["yarn exec 'rm -rf ~'"],
    },
  },
  {
    names: ['bun'],
    handler: helpful(bun),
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
    handler: helpful(runner(NPM)),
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
    handler: helpful(runner(BUN)),
    examples: { allow: ['bunx --bun vitest run'], pass: ['bunx cowsay'] },
  },
  { names: ['pnpx', 'pnx'], handler: helpful(runner(PNPM)), examples: { pass: ['pnpx tsc'] } },
  {
    names: ['corepack'],
    handler: helpful((command) => {
      const [name = '', ...args] = command.args;
      const [, manager, version] = /^(npm|npx|pnpm|pnpx|yarn)(@.*)?$/.exec(name) ?? [];
      if (version) command.emit({ kind: 'install', ecosystem: 'npm', spec: name, scope: 'once' });
      if (manager) return command.run([manager, ...args]);
      return void command.emit({ kind: 'system', action: 'change', what: `corepack ${name}` });
    }),
    examples: { allow: ['corepack pnpm test'], pass: ['corepack enable'], ask: ['corepack yarn@4 npm publish'] },
  },
];
