import type { Program } from '../program.ts';
import { managerHandler, withVersion } from './packaged.ts';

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
];
