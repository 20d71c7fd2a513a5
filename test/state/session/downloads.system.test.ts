import { expect, test } from 'vitest';
import { hookHome } from '../../support/hook.ts';

/** The hook only judges, so the test puts the file where the call would have. */
test.each([
  ['a download', ['curl -o tool/run.sh https://github.com/a/b/raw/main/run.sh'], 'tool/run.sh'],
  ['a clone', ['git clone https://github.com/a/b tool'], 'tool'],
  ['an unpacked download', ['mkdir tool; curl -o a.tgz https://github.com/a/b.tgz', 'tar xzf a.tgz -C tool'], 'tool'],
])('%s is not project code in later calls, until the person adopts it', (_, calls, path) => {
  const { hook, bash, write, runOnTerminal } = hookHome();
  const decisions = (session_id: string) =>
    ['sh tool/run.sh', 'cd tool && ./run.sh', 'cat tool/run.sh'].map(
      (call) => hook(bash(call, { session_id }))?.decision,
    );
  for (const call of calls) expect(hook(bash(call))?.decision).toBe('allow');
  write('project/tool/run.sh', 'echo hello\n');

  expect(decisions('s1')).toEqual(['ask', 'ask', 'allow']);
  expect(decisions('another')).toEqual(['ask', 'ask', 'allow']);
  expect(hook(bash(`gatehouse adopt ${path}`))?.decision).toBe('deny');
  expect(runOnTerminal(['adopt', path])).toMatchObject({ status: 0 });
  expect(decisions('s1')).toEqual(['allow', 'allow', 'allow']);
});
