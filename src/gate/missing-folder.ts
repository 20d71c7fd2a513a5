import { type Call, subjectOf } from '../core/call.ts';
import { missingFolder, type Verdict } from '../core/verdict.ts';
import { inspectTarget } from '../platform/files.ts';
import { toNative } from '../platform/locations.ts';

/** A host keeps its shell in a deleted folder until some command runs, so the way out stays open. */
const LEAVES_FOLDER = /^cd +(?:\/[\w./@+-]*|'\/[^']*'|"\/[^"$`\\]*")$/;

/** A verdict that was reached without the call's folder does not stand, unless it is a deny. */
export function locate(call: Call, verdict: Verdict): Verdict {
  return verdict.decision !== 'deny' && isStranded(call) ? missingFolder(toNative(call.cwd), verdict) : verdict;
}

function isStranded(call: Call): boolean {
  if (inspectTarget(toNative(call.cwd))?.isDirectory()) return false;
  return !(call.tool === 'Bash' && LEAVES_FOLDER.test(subjectOf(call).trim()));
}
