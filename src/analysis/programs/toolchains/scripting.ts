import { posix } from 'node:path';
import { at, parseJson } from '../../artifacts/data.ts';
import type { Command } from '../../command.ts';
import { read } from '../../files/actions.ts';
import { followFile } from '../../script.ts';
import { followTaskFile, listOf, nearestFile, parsed } from '../../tasks/files.ts';
import { givenArguments, runWithArguments } from '../../tasks/steps.ts';
import { followTask, runUnseenTask } from '../../tasks/unseen.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { runPreferring } from './installed.ts';
import { managerModel, withVersion } from './packaged.ts';
import { helpful, noteAddresses, tool, toolModel } from './tool.ts';

/** Ruby, PHP and Elixir. */

const bundle = managerModel({
  ecosystem: 'rubygems',
  adds: 'add',
  syncs: 'install update lock',
  runs: 'exec e',
  specs: (options) => withVersion(options, ':', '-v', '--version'),
  packageFlags: {
    switch: '--quiet --local --frozen --deployment --conservative --all --verbose',
    text: '-j --jobs --retry -v --version -g --group --without --with',
    create: '--path',
  },
  commands: {
    restore: ['$'],
    develop: ['check|list|show|info|outdated|platform|version|remove|audit|doctor'],
    configure: ['config|clean|plugin'],
  },
});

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
const composerOwn = managerModel({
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

const artisan = toolModel({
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

const PHP = { switch: '-l -v -m -n --ini', text: '-S -d', list: '-t' };

function php(command: Command): string | undefined {
  const { options } = readOptions(command, PHP, { stopAtOperand: true });
  const [script, ...args] = options.operands;
  const setting = options
    .values('-d')
    .find((each) => !/^(?:memory_limit|xdebug\.mode|error_reporting|display_errors)=/.test(each));
  if (setting !== undefined) command.unknown(`the setting ${setting} of php`);
  noteAddresses(command, options, ['-S']);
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

const symfonyConsole = toolModel({
  commands: {
    develop: ['$', 'list|about|cache:*|lint:*|make:*|debug:router|debug:container|debug:autowiring'],
    drop: ['doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:d:d|d:s:d'],
  },
  flags: { text: '-e --env' },
  loadsApplication: true,
});

const mixTasks = toolModel({
  loadsApplication: true,
  commands: {
    restore: ['deps.get|deps.update'],
    develop: [
      '$',
      'test|test.*|compile|format|credo|dialyzer|docs|clean|deps|deps.*|help|xref|coveralls*|phx.server|phx.routes|phx.gen.*|phx.digest|ecto.gen.*|ecto.migrations|assets.*|hex.outdated|hex.info|hex.build|sobelow',
    ],
    change: ['ecto.create|ecto.migrate|ecto.setup'],
    configure: ['local.*|archive.*|escript.install'],
    destroy: ['ecto.rollback'],
    publish: ['** hex.publish*|hex.retire'],
    drop: ['** ecto.reset|ecto.drop|ecto.reset,|ecto.drop,', 'ecto.rollback --all'],
  },
});

export const SCRIPTING: readonly Program[] = [
  {
    names: ['bundle', 'bundler'],
    model: bundle,
    examples: {
      allow: ['bundle', 'bundle install -j4', 'bundle exec rspec'],
      pass: ['bundle add rails'],
      ask: ['bundle exec rake db:drop'],
    },
  },
  {
    names: ['gem'],
    versioned: true,
    model: managerModel({
      ecosystem: 'rubygems',
      installs: 'install instal insta inst ins in i update exec',
      specs: (options) => withVersion(options, ':', '-v', '--version'),
      packageFlags: { switch: '-N --no-document --user-install --pre -q', text: '-v --version' },
      commands: {
        read: ['list|search|info|which|contents|outdated|dependency|help'],
        develop: ['build'],
        configure: ['uninstall|cleanup|sources'],
        publish: ['push|yank'],
      },
      outputs: '-o --output',
    }),
    examples: { allow: ['gem list'], pass: ['gem install rails -v 7.0.0'], ask: ['gem push x.gem'] },
  },
  tool(
    'rails rake',
    {
      commands: {
        change: ['** db:migrate|db:create|db:seed|db:prepare|jobs:*|sidekiq:*|resque:*'],
        develop: ['server|s|test|t -e|-p', 'db:migrate:status $'],
        unknown: ['-e|-p', 'console|c|runner|r|dbconsole|db|destroy|d|new|plugin|app:template', '** db:*:*'],
        reveal: ['credentials:*|encrypted:*|secrets:*'],
        destroy: [
          '** db:rollback|db:migrate:down|db:migrate:redo|db:fixtures:load',
          'runner|r *delete_all*|*destroy_all*|*truncate*',
        ],
        publish: ['** release'],
        drop: [
          '** db:drop*|db:reset*|db:purge*|db:setup|db:schema:load*|db:structure:load|db:truncate_all|db:migrate:reset|db:seed:replant',
        ],
      },
      otherwise: 'develop',
      flags: {
        unknown: '--execute --execute-print -E --execute-continue',
        code: '-f --rakefile -r --require',
        folder: '-C',
      },
      hosts: '-b --binding',
      loadsApplication: true,
      tasks: true,
    },
    {
      allow: [
        'rails test test/a_test.rb',
        'bin/rails routes',
        'bin/rails db:migrate:status',
        'RAILS_ENV=production rails assets:precompile',
        'rake',
      ],
      pass: [
        'rails db:migrate',
        "rails runner 'puts User.count'",
        'rake deploy',
        'rake emails:send_all',
        'RAILS_ENV=production rails test',
        "rake -e 'system(1)'",
      ],
      ask: [
        'bin/rails db:reset',
        "rails runner 'User.delete_all'",
        'rake db:create db:drop',
        'rails s -b 0.0.0.0',
        'rails credentials:show',
        'rake release',
      ],
    },
  ),
  tool(
    'rspec cucumber phpunit pest paratest behat',
    {
      flags: {
        text: '-e --example -t --tag --filter -f --format',
        code: '-r --require --bootstrap -c --configuration',
      },
      outputs: '-o --out --log-junit --coverage-html --coverage-clover',
      tests: 'other',
      loadsApplication: true,
    },
    { allow: ['rspec spec/a_spec.rb:12', 'vendor/bin/phpunit --filter X'], pass: ['rspec -r /tmp/x.rb'] },
  ),
  tool(
    'rubocop standardrb erb_lint erblint haml-lint reek brakeman phpstan psalm phpcs phpcbf php-cs-fixer pint',
    {
      operands: ['read'],
      fixes: '-a -A --autocorrect --fix fix',
      flags: { code: '-r --require -c --config' },
      outputs: '-o --out --output --report-file',
    },
    { allow: ['rubocop -A app', 'phpstan analyse src'], ask: ['rubocop -a /etc/x.rb'] },
  ),
  {
    names: ['composer'],
    model: helpful(composer),
    examples: {
      allow: ['composer install -n', 'composer test', 'composer show'],
      pass: ['composer require a/b', 'composer run deploy', 'composer global require a/b'],
      deny: [`echo '{"scripts":{"post-install-cmd":["@x"],"x":"rm -rf ~"}}' > composer.json; composer install`],
    },
  },
  {
    names: ['php'],
    versioned: true,
    model: helpful(php),
    examples: {
      allow: ['php -v', 'php -l a.php', 'php artisan test', 'php -S localhost:8000 -t public'],
      pass: ["php -r 'echo 1;'", 'php /tmp/x.php', "echo '<?php 1;' > x.php; php x.php", 'php artisan tinker'],
      ask: ['php artisan migrate:fresh --seed', 'php -S 0.0.0.0:80', 'php bin/console doctrine:database:drop --force'],
    },
  },
  {
    names: ['sail'],
    model: helpful(sail),
    examples: { allow: ['sail ps'], ask: ['./vendor/bin/sail artisan migrate:fresh', 'sail down -v'] },
  },
  {
    names: ['artisan'],
    model: artisan,
    examples: { ask: ['./artisan db:wipe', "artisan tinker --execute 'User::truncate()'"] },
  },
  {
    names: ['mix'],
    model: mixTasks,
    examples: {
      allow: ['mix deps.get', 'mix test --only x'],
      pass: ["mix run -e 'x'", 'mix ecto.migrate'],
      ask: ['mix ecto.reset', 'mix do ecto.drop, ecto.create', 'mix hex.publish'],
    },
  },
];
