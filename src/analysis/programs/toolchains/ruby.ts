import { splitWords } from '../../../core/text/words.ts';
import type { Program } from '../program.ts';
import { managerHandler, withVersion } from './packaged.ts';
import { tool } from './tool.ts';

const bundle = managerHandler({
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

/** A task may have an engine's namespace before it and a database's name after it, as in `app:db:setup:primary`. */
function databaseTasks(names: string): string {
  return `** ${splitWords(names)
    .map((name) => `*db:${name}*`)
    .join('|')}`;
}

export const RUBY: readonly Program[] = [
  {
    names: ['bundle', 'bundler'],
    handler: bundle,
    examples: {
      allow: ['bundle', 'bundle install -j4', 'bundle exec rspec'],
      pass: ['bundle add rails'],
      ask: ['bundle exec rake db:drop'],
    },
  },
  {
    names: ['gem'],
    versioned: true,
    handler: managerHandler({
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
        change: [
          'db:migrate|db:create|db:seed|db:prepare $',
          '** jobs:*|sidekiq:*|resque:*|solid_queue:*|good_job:*|*:reindex*',
        ],
        develop: ['server|s|test|t -e|-p', 'db:migrate:status|db:version $'],
        unknown: [
          '-e|-p',
          'console|c|runner|r|dbconsole|db|destroy|d|new|plugin|app:template|app:update',
          '** db:*|*:db:*',
        ],
        reveal: ['credentials:*|encrypted:*|secrets:*'],
        destroy: [
          databaseTasks('rollback migrate:down migrate:redo fixtures:load'),
          'runner|r *delete_all*|*destroy_all*|*truncate*',
        ],
        publish: ['** release'],
        drop: [
          databaseTasks('drop reset purge setup schema:load structure:load truncate_all migrate:reset seed:replant'),
          '** db:migrate* ** VERSION=0',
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
        'rails log:clear tmp:clear',
      ],
      pass: [
        'rails db:migrate',
        "rails runner 'puts User.count'",
        'rake deploy',
        'rake db:sample',
        'rake data:load',
        'rails solid_queue:clear',
        'rails app:update',
        'rake emails:send_all',
        'RAILS_ENV=production rails test',
        "rake -e 'system(1)'",
      ],
      ask: [
        'bin/rails db:reset',
        'rails db:schema:load',
        'rails db:seed:replant',
        'rails db:fixtures:load',
        'rails app:db:setup',
        'rails db:rollback:primary STEP=2',
        'rails db:migrate VERSION=0',
        "rails runner 'User.delete_all'",
        'rake db:create db:drop',
        'rails s -b 0.0.0.0',
        'rails credentials:show',
        'rake release',
      ],
    },
  ),
];
