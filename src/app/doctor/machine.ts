import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/environment.ts';
import { credentialStores } from '../../platform/credential-stores.ts';
import { attempt, inspect } from '../../platform/files.ts';
import { PLATFORM } from '../../platform/locations.ts';
import { type Diagnosis, ok, warning } from './finding.ts';

/** `root` is the file system's, and `env` the process's. */
export function examineRuntime(root: string, env: Environment): Diagnosis {
  const read = (file: string): string => attempt(() => readFileSync(join(root, file), 'utf8')) ?? '';
  const isContainer =
    ['.dockerenv', 'run/.containerenv', 'run/systemd/container'].some((file) => inspect(join(root, file))) ||
    Boolean(env.container || env.KUBERNETES_SERVICE_HOST) ||
    /docker|kubepods|containerd|lxc/.test(read('proc/1/cgroup'));
  if (isContainer) return ok('runtime', 'This runtime is a container: disposable, but for what is mounted into it.');

  // WSL runs on a hypervisor too, with the workstation's drives in reach.
  const isWsl = /microsoft/i.test(read('proc/sys/kernel/osrelease'));
  if (!isWsl && (/^flags\b.*\bhypervisor\b/m.test(read('proc/cpuinfo')) || isVirtualMac())) {
    return ok('runtime', 'This runtime is a virtual machine: disposable, if you can make it again.');
  }
  return warning(
    'runtime',
    'This runtime looks like a workstation, where damage lasts.',
    'Run unattended agents in a container or a virtual machine.',
  );
}

function isVirtualMac(): boolean {
  const ask = (): string => execFileSync('/usr/sbin/sysctl', ['-n', 'kern.hv_vmm_present'], { encoding: 'utf8' });
  return PLATFORM === 'darwin' && attempt(ask)?.trim() === '1';
}

export function examineCredentials(home: string, workspace: string): Diagnosis {
  const stores = credentialStores(home, workspace);
  if (stores.length === 0) return ok('credentials', 'No well-known credential store is in reach.');
  return warning(
    'credentials',
    `These credential stores are in reach of code that an agent runs: ${stores.join(', ')}.`,
    'Deny them in a sandbox, or run the agent where they are not.',
  );
}
