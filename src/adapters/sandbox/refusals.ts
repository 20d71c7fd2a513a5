import type { Site } from '../../core/call.ts';
import { render } from '../../core/render.ts';
import type { Verdict } from '../../core/verdict.ts';
import { attempt, inspect } from '../../platform/files.ts';
import { recordVerdict } from '../../state/ledger/ledger.ts';
import { KERNEL } from './paths.ts';

/** So that a program in a loop cannot push the ledger's history out. */
const MOST_REFUSALS = 500;
const REPORT = /(?<!\S)deny\S* (\S+) (.+)$/s;
/** A program that saves a file first tries a lock and a draft under a new name. They count as that file. */
const DRAFT = /\.(?<=\.\w+\.)(?:lock|tmp\.[\w.]{1,255})$/;

/** Gives a listener that puts each refusal that the sandbox reports into the ledger, once. */
export function refusalRecorder(site: Site, session: () => string | undefined): (report: string) => void {
  const seen = new Set<string>();
  return (report) => {
    const [, operation = 'access', detail = report] = REPORT.exec(report) ?? [];
    const isNetwork = operation.startsWith('network') || operation === 'http-request';
    const target = isNetwork ? detail.replace(/ \(.*/s, '') : detail.replace(DRAFT, '');
    if (isIdle(operation, target) || seen.has(target) || seen.size >= MOST_REFUSALS) return;
    seen.add(target);
    const call = { ...site, tool: 'Sandbox', input: isNetwork ? { url: target } : { path: target } };
    const verdict = render(refusal(isNetwork, operation, detail));
    attempt(() => recordVerdict(site.home, { host: 'sandbox', session: session(), call, verdict, durationMs: 0 }));
  };
}

/** Linux reports attempts, also those that would have changed nothing. */
function isIdle(operation: string, target: string): boolean {
  if (KERNEL.test(target)) return true;
  if (operation.startsWith('mkdir')) return inspect(target) !== undefined;
  return /^(?:unlink|rmdir)/.test(operation) && inspect(target) === undefined;
}

function refusal(isNetwork: boolean, operation: string, target: string): Verdict {
  const rule = isNetwork ? 'sandbox.network' : 'sandbox.file';
  const cause = { kind: 'sandbox', isNetwork, operation, target } as const;
  return { decision: 'deny', layer: 'floor', rule, retry: 'never', refusedBy: 'floor', cause, effects: [] };
}
