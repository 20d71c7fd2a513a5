import type { Program } from './program.ts';

/** Git's file store, and the basics of other version control systems. Their settings can run code, so flags are listed. */
export const VERSION_CONTROL: readonly Program[] = [
  {
    names: ['git-lfs'],
    commands: {
      read: ['ls-files|status|env|version|locks|logs', 'track $', 'pull|fetch|checkout $', 'pull|fetch origin'],
      change: ['push|lock|unlock'],
      configure: ['install|uninstall|update'],
      destroy: ['migrate import|export', 'prune --force|-f'],
    },
    flags: {
      switch: '-l --long -s --size -n --name-only -a --all --json --porcelain --recent --local -f --force',
      text: '-I --include -X --exclude',
    },
    examples: {
      allow: ['git lfs ls-files -s', 'git lfs pull'],
      pass: ['git lfs install', 'git lfs pull https://example.com/x'],
      ask: ['git lfs migrate import --everything'],
    },
  },
  {
    names: ['hg'],
    commands: {
      inert: [
        'status|st|log|history|diff|cat|annotate|blame|summary|sum|id|identify|branches|tags|heads|tip|parents|root|paths|files|manifest|version|help',
        'branch|bookmarks $',
      ],
      change: ['push'],
      destroy: ['purge|clean|strip|revert|rollback', 'update|up|checkout|co --clean|-C', 'push --force|-f'],
    },
    operands: ['read'],
    flags: {
      switch:
        '-v --verbose -q --quiet -p --patch -g --git -G --graph --stat -m -a -d -u -n -i -A --all -C --clean -f --force',
      text: '-r --rev -c --change -l --limit -T --template -b --branch -k --keyword',
    },
    examples: {
      allow: ['hg status', 'hg log -l 5 -p src/a.py'],
      pass: ["hg --config 'alias.status=!x' status", 'hg cat -o out a.py'],
      ask: ['hg update -C'],
      deny: ['hg cat .env'],
    },
  },
  {
    names: ['svn'],
    commands: {
      read: ['status|stat|st|log|diff|di|cat|blame|praise|annotate|info|list|ls|proplist|pl|propget|pg|help'],
      unknown: ['* ** *://*'],
      change: ['commit|ci'],
      destroy: [
        'revert',
        'delete|del|remove|rm --force',
        'delete|del|remove|rm ** *://*',
        'cleanup --remove-unversioned|--remove-ignored',
      ],
    },
    operands: ['read'],
    flags: {
      switch:
        '-v --verbose -q --quiet -u --show-updates -R --recursive --xml --summarize --stop-on-copy --diff --force',
      text: '-r --revision -c --change -l --limit --depth --show-item -m --message',
    },
    examples: {
      allow: ['svn status -q', 'svn log -l 3'],
      pass: ['svn diff --diff-cmd ./x', 'svn cat https://example.com/x'],
      ask: ['svn revert -R .'],
    },
  },
  {
    names: ['jj'],
    commands: {
      inert: [
        '$',
        'status|st|log|diff|show|evolog|interdiff|root|version|help',
        'bookmark|b|tag|workspace list|l',
        'op|operation log|show|diff',
        'file list|show|annotate',
        'git remote list',
      ],
      change: ['git push'],
      destroy: ['op|operation abandon', 'util gc'],
    },
    operands: ['read'],
    flags: {
      switch:
        '-s --summary --stat --git -p --patch --name-only --no-graph --no-pager --ignore-working-copy -a --all --reversed',
      text: '-r --revisions --revision --from --to -n --limit -T --template --color --context',
    },
    examples: {
      allow: ['jj st', 'jj log -r @- --no-graph'],
      pass: ['jj diff --tool ./x', 'jj git push'],
      deny: ['jj file show .env'],
    },
  },
];
