import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { patchCalls, translate } from '../../../src/adapters/hosts/translate.ts';
import { maskFor, masksIn } from '../../../src/core/secrets/mask.ts';
import { ROOT } from '../../package/support.ts';
import { patch } from '../../support/host-dialects.ts';
import { NOWHERE, verdictOf } from '../../support/judge.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const MASK = maskFor('DB_PASSWORD');
const RULE = 'floor.masked-write';
const tool = (name: string, input: Record<string, unknown>) => ({ tool: name, input });
const patching = (...lines: string[]) => translate(() => patchCalls(patch(...lines)), {});

test.each([
  tool('Write', { file_path: 'web.yaml', content: `value: ${MASK}\n` }),
  tool('Write', { file_path: '.env', content: `DB_PASSWORD=${MASK}\n` }),
  tool('Edit', { file_path: 'web.yaml', old_string: 'a', new_string: MASK }),
  tool('MultiEdit', { file_path: 'web.yaml', edits: [{ old_string: 'a', new_string: MASK }] }),
  tool('NotebookEdit', { notebook_path: 'a.ipynb', new_source: MASK }),
  patching('*** Add File: web.yaml', `+value: ${MASK}`),
  patching('*** Update File: web.yaml', '@@', '-a', `+${MASK}`),
  tool('mcp__files__write_file', { path: 'web.yaml', content: MASK }),
  tool('mcp__files__edit_file', { path: 'web.yaml', edits: [{ oldText: 'a', newText: MASK }] }),
  tool('mcp__hosting__frobnicate', { variables: { DB_PASSWORD: MASK } }),
  tool('PowerShell', { command: `Set-Content web.yaml '${MASK}'` }),
  `echo 'A=${MASK}' >> settings.ini`,
  `printf '%s\\n' "${MASK}" | tee web.yaml`,
  `cat > web.yaml <<EOF\nhome: $OTHER\nvalue: ${MASK}\nEOF`,
  `v='${MASK}'; echo "$v" > web.yaml`,
  `sed -i 's/old/${MASK}/' web.yaml`,
  `sed -i 's|value: .*|value: ${MASK.replace(/[[\]]/g, '\\$&')}|' web.yaml`,
  `perl -pi -e 's/old/${MASK}/' web.yaml`,
  `jq '.password = "${MASK}"' a.json > b.json`,
  `python3 -c "open('web.yaml', 'w').write(open('a').read() + '${MASK}')"`,
  `git apply <<'EOF'\n--- a/web.yaml\n+++ b/web.yaml\n@@ -1 +1 @@\n-a\n+${MASK}\nEOF`,
  `kubectl set env deploy/web DB_PASSWORD='${MASK}'`,
  `cat <<'EOF' | kubectl apply -f -\nvalue: ${MASK}\nEOF`,
  `gh secret set DB_PASSWORD --body '${MASK}'`,
  `ssh web "echo '${MASK}' > /srv/password"`,
  `grep -q a web.yaml || echo '${MASK}' > web.yaml`,
  `bash -c "grep a b; echo '${MASK}' > web.yaml"`,
])('%j is refused', (call) => {
  expect(verdictOf(call)).toMatchObject({
    decision: 'deny',
    rule: RULE,
    reason: expect.stringContaining('Edit around'),
  });
});

test.each([
  tool('Grep', { pattern: MASK }),
  tool('Edit', { file_path: 'web.yaml', old_string: MASK, new_string: '$DB_PASSWORD' }),
  tool('TodoWrite', { todos: [{ content: `Rotate ${MASK}` }] }),
  tool('ExitPlanMode', { plan: `The pod has ${MASK}.` }),
  tool('Bash', { command: 'echo a > b', description: `Not ${MASK}` }),
  tool('mcp__files__search_files', { path: '.', query: MASK }),
  `grep -rnF '${MASK}' src > /tmp/hits`,
  `rg -lF '${MASK}' | tee /tmp/hits`,
  `git log -S'${MASK}' > /tmp/hits`,
  `git grep -F '${MASK}' && npm test`,
  `sed -n '/${MASK}/p' web.yaml > /tmp/hits`,
  `git commit -m 'Explain ${MASK}'`,
  `echo '${MASK}'`,
  `echo '${MASK}'; echo done > state`,
])('%j is judged as if it held other text', (call) => {
  const other = JSON.parse(JSON.stringify(call).replace('Gatehouse', 'Gardening'));
  expect(verdictOf(call).rule).toBe(verdictOf(other).rule);
});

test('a file that really holds a mask can be edited', () => {
  const { home, project } = scratchHome({ 'project/notes.md': `We saw ${MASK}.` });
  const writing = (content: string) =>
    verdictOf(tool('Write', { file_path: 'notes.md', content }), {
      ...NOWHERE,
      home,
      cwd: project,
      workspace: project,
    });
  expect([writing(`${MASK} again`).decision, writing(maskFor('token')).rule]).toEqual(['allow', RULE]);
});

test('no file of this project holds a mask, so each can be written', () => {
  const files = ['src', 'docs', 'test/gate/masking'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
  );
  expect(files.flatMap(({ parentPath, name }) => masksIn(readFileSync(join(parentPath, name), 'utf8')))).toEqual([]);
});
