import { expect, test } from 'vitest';
import { jsonLines, scratchHome } from '../../support/scratch-home.ts';

function allowedOf(rule, calls) {
  const { run, project } = scratchHome({ '.config/gatehouse/policy.jsonc': { allow: [rule] } });
  const lines = calls.map((call) => {
    const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
    return JSON.stringify({ tool, input, cwd: project });
  });
  const verdicts = jsonLines(run(['check', '--batch'], { input: lines.join('\n') }).stdout);
  expect(verdicts).toHaveLength(calls.length);
  return calls.filter((_, index) => verdicts[index].decision === 'allow');
}

test.each([
  {
    rule: { host: 'logs-1', readOnly: true },
    covered: [
      'ssh logs-1 grep -c ERROR /var/log/app.log',
      'ssh -i ~/.ssh/id_ed25519 -o BatchMode=yes ops@logs-1 "cd /var/log && tail -n 50 app.log | grep 500" | head',
      'ssh logs-1 systemctl status nginx',
      "ssh logs-1 'sudo journalctl -u api -n 50; sudo -n tail /var/log/syslog'",
      'ssh -J ops@bastion:2222,inner logs-1 uptime',
      "ssh -o 'ProxyCommand ssh -W %h:%p bastion' logs-1 uptime",
      'scp logs-1:/var/log/app.log .',
      'psql -h logs-1 -c "select count(*) from events"',
    ],
    others: [
      'ssh logs-2 tail /var/log/app.log',
      "ssh 'logs-1#@logs-2' tail /var/log/app.log",
      'ssh -o HostName=logs-2 logs-1 tail /var/log/app.log',
      'ssh -J logs-1 logs-2 tail /var/log/app.log',
      'ssh -J bastion -o StrictHostKeyChecking=no logs-1 ls',
      'ssh -J "$X" logs-1 ls',
      "ssh -o 'ProxyCommand ssh -W db:22 bastion' logs-1 ls",
      'ssh logs-1 sudo systemctl restart nginx',
      'ssh logs-1 sudo journalctl --rotate',
      'ssh logs-1 sudo -i',
      'ssh logs-1 sudo cat /etc/shadow',
      'ssh logs-1 ssh logs-2 sudo ls',
      'sudo ssh logs-1 ls',
      'ssh -F other.conf logs-1 tail /var/log/app.log',
      'ssh logs-1 ssh logs-2 ls',
      'ssh logs-1',
      'ssh logs-1 "echo a > /tmp/a"',
      'ssh logs-1 systemctl restart nginx',
      'ssh logs-1 ./report.sh',
      'ssh logs-1 cat /srv/app/.env',
      'ssh logs-1 printenv',
      "ssh logs-1 'echo $API_TOKEN'",
      'ssh logs-1 cat /proc/1/environ',
      'ssh logs-1 wc -l < notes.txt',
      'ssh -A logs-1 ls',
      'ssh -N -L 5432:db:5432 logs-1',
      'ssh logs-1 -D 1080 ls',
      'ssh -o "LocalForward 80 db:80" logs-1 ls',
      'ssh -R 80:localhost:3000 logs-1 ls',
      'scp notes.txt logs-1:',
      'psql -h logs-1 -c "insert into events values (1)"',
    ],
  },
  {
    rule: { program: 'railway', readOnly: true },
    covered: ['railway status', 'railway logs | tail -n 20'],
    others: ['railway up', 'railway down', 'railway variables', 'railway ssh rm a'],
  },
  {
    rule: { program: 'mcp__shop__*', readOnly: true },
    covered: [
      ['mcp__shop__listOrders', {}],
      ['mcp__shop__execute_sql', { query: 'select count(*) from orders' }],
    ],
    others: [
      ['mcp__crm__listOrders', {}],
      ['mcp__shop__create_order', {}],
      ['mcp__shop__get_or_create_order', {}],
      ['mcp__shop__sync', {}],
      ['mcp__shop__get_api_keys', {}],
      ['mcp__shop__get_order', { action: 'refund' }],
      ['mcp__shop__execute_sql', { query: 'update orders set paid = true where id = 1' }],
      ['mcp__shop__execute_sql', { query: 'select refund(1)' }],
    ],
  },
])('$rule covers reads every time, and nothing else', ({ rule, covered, others }) => {
  expect(allowedOf(rule, [...covered, ...others, ...covered])).toEqual([...covered, ...covered]);
});
