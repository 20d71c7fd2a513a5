import { isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import type { LineHandlers } from '../program.ts';

/** The start of a line of a crontab, up to its command. */
const CRON_TIME = /^[ \t]*(?:@\w+|(?:[\w*,/-]+[ \t]+){4}[\w*,/-]+)[ \t]+/gm;
/** A unit's other properties take in its environment and its command lines. */
const STATE =
  /^(?:\w*(?:State|Timestamp|PID|Result|Path|Current|Peak|Max|USec|NSec)|ExecMain(?:Status|Code)|NRestarts|Restart|Id|Type|User|LimitNOFILE)$/;

/** A scheduler's jobs on standard input are judged as if they ran now. */
function followJobs(command: Command, jobs: string | undefined): void {
  if (jobs && isResolved(jobs)) command.with({ stdin: undefined }).shell(jobs);
}

export const SERVICES: LineHandlers = {
  properties({ command, whole }) {
    const properties = whole.values('-p', '--property', '-P').flatMap((list) => list.split(','));
    if (properties.length === 0 || !properties.every((name) => STATE.test(name)))
      command.emit({ kind: 'secret', action: 'fetch', what: 'what may be a secret through systemctl show' });
  },
  cron: ({ command }) => followJobs(command, command.stdin?.replace(CRON_TIME, '')),
  jobs: ({ command }) => followJobs(command, command.stdin),
};
