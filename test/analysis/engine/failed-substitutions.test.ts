import { test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

test('a delete is also judged by what it takes if a substitution prints nothing', () => {
  expectDecisions(
    scratchRepository({ '.gitignore': 'dist\n', 'src/a.ts': 'a\n' }).site,
    rowsOf({
      allow: [
        'rm -rf "/tmp/build-$(git rev-parse HEAD)"',
        'rm -rf "/var/tmp/$$" "dist/$(date +%F)"',
        'rm -rf "$(git rev-parse --show-toplevel)/bin" "$(pwd)/usr" "$(realpath src)/lib"',
        'root=$(cd "$(dirname src/a.ts)/.." && pwd); rm -rf "$root/bin"',
        'd=$(mktemp -d); rm -rf "$d"/*',
        'echo a > "/var/tmp/$(git rev-parse HEAD)"',
      ],
      ask: [
        'rm -rf /var/tmp/$(git rev-parse -q --verify HEAD~9)',
        'name=$(git rev-parse HEAD); rm -rf "/var/tmp/$name"',
        'rm -rf /var/tmp/$(date -d never +job-%s)',
        'rm -rf /var/tmp/$(basename a b c)',
        'rm -rf "/var/tmp/$(echo a < missing.txt)"',
        'rm -rf "/var/tmp/$(set -u; : $UNSET; echo job)"',
        'test -d dist && echo a > name; rm -rf "/var/tmp/$(cat name)"',
        'find /var/tmp/$(git rev-parse HEAD) -delete',
      ],
      deny: [
        'rm -rf $(git rev-parse HEAD)/*',
        'cd "$(git rev-parse HEAD)/" && rm -rf ./*',
        'rm -rf "$(realpath missing/folder)/usr"',
        'd=$(mktemp -d /tmp/missing-folder/a.XXXX); rm -rf "$d"/*',
        'chmod -R 777 "$(git rev-parse HEAD)/"',
      ],
    }),
  );
});

test('a guard keeps the empty value from a delete, and only from that which it guards', () => {
  const [SET, DELETE] = ['d=$(git rev-parse HEAD)', 'rm -rf "/var/tmp/$d"'];
  expectDecisions(
    scratchRepository({ '.gitignore': 'dist\n' }).site,
    rowsOf({
      allow: [
        `${SET} && ${DELETE}`,
        `${SET} || exit 1; ${DELETE}`,
        `set -euo pipefail; ${SET}; ${DELETE}`,
        `${SET}; [ -n "$d" ] && ${DELETE}`,
        `${SET}; if [[ -z $d ]]; then exit 1; fi; ${DELETE}`,
        `${SET}; [[ ! -d $d ]] || ${DELETE}`,
        `${SET}; rm -rf "/var/tmp/\${d:?}"`,
        `d=$(mktemp -d "\${TMPDIR:-/tmp}/a.XXXXXX"); rm -rf "$d"/*`,
        'mkdir -p dist/a; d=$(mktemp -d dist/a/XXXX); rm -rf "$d"/*',
      ],
      ask: [
        `${SET} || ${DELETE}`,
        `${SET} && pwd; ${DELETE}`,
        `set -e; export ${SET}; ${DELETE}`,
        `set -e; e=$(date +%s); export ${SET}; ${DELETE}`,
        `set -e; trap '${DELETE}' EXIT; ${SET}`,
        `d=$(git rev-parse HEAD | wc -l) && ${DELETE}`,
        `git() { command git "$@"; true; }; ${SET} && ${DELETE}`,
        `d=$(git rev-list HEAD..HEAD) && ${DELETE}`,
        `d=$(sh -c 'git rev-parse HEAD; true') && ${DELETE}`,
        `zsh -c '${SET}; rm -rf /var/tmp/$d:t'`,
        `${SET}; [ -n $d ] && ${DELETE}`,
        `${SET}; [ -z "$d" ] && echo empty; ${DELETE}`,
        `${SET}; rm -rf "/var/tmp/\${d?}"`,
      ],
    }),
  );
});

test('a write or a discard is judged by what it hits if a substitution prints nothing', () => {
  const { site, write } = scratchRepository({ 'src/a.ts': 'a\n' });
  write('.bashrc', 'a\n');
  write('project/src/a.ts', 'changed\n');
  expectDecisions(
    site,
    rowsOf({
      allow: ['echo a > "log-$(date +%s).txt"', 'cp src/a.ts "src/a.ts.$(date +%s)"'],
      ask: [
        'cd $(git rev-parse HEAD) && echo a > .bashrc',
        'cp src/a.ts "$(git rev-parse HEAD)/etc/hosts"',
        'git checkout -- "src/$(git rev-parse HEAD)"',
      ],
    }),
  );
});

test('unseen text is not understood where bash may take it for a name', () => {
  expectDecisions(
    scratchRepository().site,
    rowsOf({
      allow: ['x=$(cat a.txt); [ "$x" = y ]; [[ $x = y ]]; printf "%s" "$x"; printf "$x"', '[ $? -eq 0 ]'],
      pass: ['x=$(cat a.txt); [ $x = y ]', 'printf $(cat a.txt)', 'printf "$(cat a.txt)" PATH'],
    }),
  );
});

test('mktemp prints nothing on Linux if its template has no Xs', () => {
  expectDecisions(
    scratchRepository().site,
    rowsOf({
      allow: ['d=$(mktemp -d 2>/dev/null || mktemp -d -t job); rm -rf "$d"'],
      deny: ['d=$(mktemp -d -t job); rm -rf "$d"/*', 'rm -rf "$(mktemp -d /tmp/job)"/*'],
    }),
  );
});
