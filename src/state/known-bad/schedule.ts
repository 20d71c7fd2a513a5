import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { attempt } from '../../platform/files.ts';
import type { Runtime } from '../../platform/runtime.ts';

export const REFRESH_HOURS = 6;

const NAME = 'gatehouse-known-bad';

/** Has the system's scheduler run `known-bad update` for this home. It replaces an earlier schedule. */
export function scheduleRefresh(home: string, { node, program, platform }: Runtime): void {
  if (platform === 'win32') {
    const task = `"${node}" "${program}" known-bad update`;
    run('schtasks', ['/Create', '/F', '/TN', NAME, '/SC', 'HOURLY', '/MO', String(REFRESH_HOURS), '/TR', task]);
    return;
  }
  const command = `HOME=${quote(home)} ${quote(node)} ${quote(program)} known-bad update >/dev/null 2>&1`;
  // A random minute spreads the load on the feeds.
  writeCrontab([...othersInCrontab(), `${randomInt(60)} */${REFRESH_HOURS} * * * ${command} # ${NAME}`]);
}

export function unscheduleRefresh({ platform }: Runtime): void {
  if (platform === 'win32') run('schtasks', ['/Delete', '/F', '/TN', NAME]);
  else writeCrontab(othersInCrontab());
}

/** A scheduler that cannot be asked counts as having no such job. */
export function isRefreshScheduled({ platform }: Runtime): boolean {
  const jobs = attempt(() =>
    platform === 'win32' ? run('schtasks', ['/Query', '/TN', NAME]) : run('crontab', ['-l']),
  );
  return jobs?.includes(NAME) ?? false;
}

/** To cron, a percent sign is a line break unless escaped, and the escape is safe only outside quotes. */
function quote(word: string): string {
  if (/[\r\n]/.test(word)) throw new Error(`cron cannot take a path with a line break: ${word}`);
  return `'${word.replace(/['%\\]/g, (character) => `'\\${character}'`)}'`;
}

function othersInCrontab(): string[] {
  const text = run('crontab', ['-l'], { benign: /no crontab|no such file/i }).replace(/\n$/, '');
  return text ? text.split('\n').filter((line) => !line.endsWith(`# ${NAME}`)) : [];
}

function writeCrontab(lines: readonly string[]): void {
  run('crontab', ['-'], { input: lines.map((line) => `${line}\n`).join('') });
}

/** `benign` matches the complaint of a failure that only means there is nothing to print. */
function run(
  program: string,
  args: readonly string[],
  { input, benign }: { input?: string; benign?: RegExp } = {},
): string {
  const env = { ...process.env, LC_ALL: 'C' };
  const { status, stdout, stderr, error } = spawnSync(program, args, { input, env, encoding: 'utf8' });
  if (error) throw new Error(`${program} cannot be started. Have another scheduler run: gatehouse known-bad update`);
  if (status === 0 || benign?.test(stderr)) return stdout;
  throw new Error(`${program} failed: ${stderr.trim()}`);
}
