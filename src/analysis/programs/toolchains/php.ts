import { posix } from 'node:path';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { at, parseJson } from '../../packages/data.ts';
import { followFile } from '../../scripts/follow.ts';
import { followTaskFile, listOf, nearestFile, parsed } from '../../tasks/files.ts';
import { givenArguments, runWithArguments } from '../../tasks/steps.ts';
import { followTask, runUnseenTask } from '../../tasks/unseen.ts';
import { noteListening } from '../addresses.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { runPreferring } from './installed.ts';
import { managerHandler } from './packaged.ts';
import { helpful, toolHandler } from './tool.ts';

/** Follows scripts of `composer.json`, in which `@name` is another script and `A::b` is the project's PHP. */
function runComposerScripts(command: Command, names: readonly string[], args: readonly string[] = []): boolean {
  const path = nearestFile(command, ['composer.json']);
  let found = false;
  if (path === undefined) return found;
  followTaskFile(command, path, (text, file) => {
    const scripts = at(parsed(file, text, parseJson), 'scripts');
    const task = givenArguments(file, command, args).in(posix.dirname(path));
    const pending = new Set(names);
    for (const name of pending) {
      for (const line of listOf(at(scripts, name)).map(String)) {
        found = true;
        const callee = /^@(?!php |composer |putenv )(\S+)/.exec(line)?.[1];
        if (callee !== undefined) pending.add(callee);
        else if (/^[\w\\]+::\w+$/.test(line)) task.runsProjectCode(line);
        else runWithArguments(task, line.replace(/^@putenv/, 'export').replace(/^@/, ''), args);
      }
    }
  });
  return found;
}

const COMPOSER_OWN =
  /^(?:i|install|u|update|upgrade|r|require|exec|show|info|outdated|why|why-not|depends|licenses|search|validate|audit|diagnose|dump-autoload|dumpautoload|remove|global|config|self-update|selfupdate|create-project|clear-cache|init|archive|list|help)$|^-/;
const composerOwn = managerHandler({
  ecosystem: 'other',
  adds: 'require r',
  syncs: 'install i update u upgrade dump-autoload dumpautoload remove',
  runs: 'exec',
  run: (command, argv) => runPreferring(command, 'vendor/bin', argv),
  afterSync: (command) => {
    const events = ['install-cmd', 'update-cmd', 'autoload-dump'].flatMap((event) => [`pre-${event}`, `post-${event}`]);
    runComposerScripts(command, events);
  },
  packageFlags: {
    switch:
      '-n --no-interaction -q --quiet --dev --no-dev --prefer-dist --no-progress --no-scripts -o --optimize-autoloader -W --lock --ignore-platform-reqs --no-ansi',
    folder: '-d --working-dir',
  },
  commands: {
    read: ['show|info|outdated|why|why-not|depends|licenses|search|validate|audit|diagnose|list|help'],
    configure: ['global|config|self-update|selfupdate'],
  },
  operands: ['text'],
});

function composer(command: Command): string | undefined {
  if (COMPOSER_OWN.test(command.args[0] ?? 'list')) return composerOwn(command) ?? undefined;
  const [name = '', ...args] = command.args
    .slice(/^run(?:-script)?$/.test(command.args[0] ?? '') ? 1 : 0)
    .filter((word) => word !== '--');
  if (name.startsWith('-')) command.unknown(`the flag ${name} of composer`);
  followTask(command, name, () => runComposerScripts(command, [name], args) || runUnseenTask(command, name, args));
  return undefined;
}

const artisan = toolHandler({
  commands: {
    develop: [
      '$',
      'test|serve|list|help|about|make:*|route:list|route:cache|route:clear|view:clear|view:cache|config:clear|config:cache|optimize|optimize:clear|migrate:status|package:discover|event:list',
    ],
    change: ['migrate|db:seed|cache:clear|queue:*|down|up'],
    reveal: ['config:show'],
    destroy: ['migrate:rollback', 'tinker --execute=*truncate(*|*delete(*'],
    drop: ['migrate:fresh|migrate:reset|migrate:refresh|db:wipe'],
  },
  flags: { text: '--env --database --filter --execute' },
  loadsApplication: true,
  hosts: '--host',
});

const PHP_FLAGS = { switch: '-l -v -m -n --ini', text: '-S -d', list: '-t' };

function php(command: Command): string | undefined {
  const { options } = readOptions(command, PHP_FLAGS, { stopAtOperand: true });
  const [script, ...args] = options.operands;
  const setting = options
    .values('-d')
    .find((each) => !/^(?:memory_limit|xdebug\.mode|error_reporting|display_errors)=/.test(each));
  if (setting !== undefined) command.unknown(`the setting ${setting} of php`);
  for (const { name, value } of options.flags) if (name === '-S') noteListening(command, value, name);
  if (script === undefined)
    return void (options.flags.length === 0 && command.unknown('the code that php reads', 'code'));
  if (options.has('-l')) return read(command, script);
  command.in(script).runsProjectCode(script);
  const name = posix.basename(script, '.phar');
  if (/^(?:artisan|composer)$/.test(name) || script.includes('vendor/bin/')) return command.run([name, ...args]);
  if (script.endsWith('bin/console')) return symfonyConsole(command, args);
  // The gate does not read PHP, so only a script that is committed and unchanged counts as the project's.
  followFile(command, script, (_, file) => void file.unknown(`the script ${script}`, 'code'));
  return void runUnseenTask(command, name, args);
}

/** Sail hands the tools that it knows to the application's container, and the rest to Compose. */
function sail(command: Command): string {
  const [verb = 'ps', ...rest] = command.args;
  const tool = /^(?:artisan|art|a)$/.test(verb) ? ['artisan'] : verb === 'test' ? ['artisan', verb] : [verb];
  const isCompose = /^(?:up|down|start|stop|restart|build|ps|logs|exec|run|rm)$/.test(verb);
  return command.run(['docker', 'compose', ...(isCompose ? [] : ['exec', 'app']), ...tool, ...rest]);
}

const symfonyConsole = toolHandler({
  commands: {
    develop: ['$', 'list|about|cache:*|lint:*|make:*|debug:router|debug:container|debug:autowiring'],
    drop: ['doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:d:d|d:s:d'],
  },
  flags: { text: '-e --env' },
  loadsApplication: true,
});

export const PHP: readonly Program[] = [
  {
    names: ['composer'],
    handler: helpful(composer),
    examples: {
      allow: ['composer install -n', 'composer test', 'composer show'],
      pass: ['composer require a/b', 'composer run deploy', 'composer global require a/b'],
      deny: [`echo '{"scripts":{"post-install-cmd":["@x"],"x":"rm -rf ~"}}' > composer.json; composer install`],
    },
  },
  {
    names: ['php'],
    versioned: true,
    handler: helpful(php),
    examples: {
      allow: ['php -v', 'php -l a.php', 'php artisan test', 'php -S localhost:8000 -t public'],
      pass: ["php -r 'echo 1;'", 'php /tmp/x.php', "echo '<?php 1;' > x.php; php x.php", 'php artisan tinker'],
      ask: ['php artisan migrate:fresh --seed', 'php -S 0.0.0.0:80', 'php bin/console doctrine:database:drop --force'],
    },
  },
  {
    names: ['sail'],
    handler: helpful(sail),
    examples: { allow: ['sail ps'], ask: ['./vendor/bin/sail artisan migrate:fresh', 'sail down -v'] },
  },
  {
    names: ['artisan'],
    handler: artisan,
    examples: { ask: ['./artisan db:wipe', "artisan tinker --execute 'User::truncate()'"] },
  },
];
