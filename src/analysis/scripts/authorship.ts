import { posix } from 'node:path';
import { isIndefinite } from '../../core/definite.ts';
import { type Effect, effectKey, isPastLimit, type Target } from '../../core/effect.ts';
import { isWithin } from '../../core/paths/path.ts';
import { splitWords } from '../../core/text/words.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import type { Revision } from '../engine/reading.ts';

/** Who wrote a file of code: the project or the person before the session began, the agent since, or both. */

export type Authorship = 'unchanged' | 'changed' | 'new';

/** Where hosts keep skills and plugins, below home. */
const SKILL_FOLDERS = splitWords(`
  .claude/skills .claude/plugins .agents/skills .codex/skills .codex/plugins .gemini/skills .gemini/extensions
  .copilot/skills .copilot/installed-plugins .cursor/skills .cursor/plugins .config/opencode/skill .config/opencode/skills`);

/** These languages are not analysed line by line, so a changed script in one of them counts as new. */
const SCANNED = /^(?:perl|ruby|php|lua|\w?awk|g?sed|\w*[jy]q|pwsh|powershell|cmd)/;

/** Whether a path lies among the skills and plugins that the person has installed, and no agent has touched it. */
export function isInstalledSkill({ fileSystem }: Command, { path, real }: Target): boolean {
  const { files, home, platform } = fileSystem;
  const isInFolder = SKILL_FOLDERS.some((folder) => isWithin(path, `${home}/${folder}`, platform));
  // An agent may edit a skill's instructions, also in an earlier session.
  if (!isInFolder || /\.md$/i.test(real) || !files.machine.entry(real) || files.provenance(real)) return false;
  if ([path, real].some((name) => files.writesAbove(name).length > 0)) return false;
  const links: string[] = [];
  for (let step = path; step.length > home.length; step = posix.dirname(step))
    if (files.entry(step)?.kind === 'link') links.push(step);
  return ![real, ...links].some((name) => files.machine.changedInSession?.(name) || files.machine.isAgentsEdit?.(name));
}

export function authorshipOf(command: Command, target: Target): Authorship {
  const { files } = command.fileSystem;
  const { real, zone } = target;
  if (files.writesAbove(real).some(({ kind }) => kind !== 'directory')) return 'new';
  if (zone !== 'workspace') return isInstalledSkill(command, target) ? 'unchanged' : 'new';
  const repository = files.machine.repository(real);
  if (repository?.isPristine(real)) return 'unchanged';
  const isComparable = !SCANNED.test(command.program) && !/\.(?:ps1|bat|cmd)$/i.test(real);
  return !isComparable || repository?.textAtStart(real) === undefined ? 'new' : 'changed';
}

/** What a file of the workspace held when the session began; `undefined` if it was not there. */
export function originalText({ fileSystem: { files } }: Command, real: string): string | undefined {
  const repository = files.machine.repository(real);
  const text = repository?.isPristine(real) ? files.machine.readText(real) : repository?.textAtStart(real);
  return text?.replace(/^\uFEFF/, '');
}

/**
 * Matches the `unknown` effect for a part of a script that could not be read. It occurs for both the old and the new
 * text, but must not cancel out, as it may hide changed lines.
 */
const UNREAD = /does not parse|too large|cannot be read/;

/**
 * The effects of the changed lines of scripts. The call is analysed twice, with the scripts' current and original text,
 * both as if typed. Effects that only the current text has are the agent's. That includes an old line whose value a new
 * line has changed.
 */
export function effectsOfChanges(
  now: readonly Effect[],
  earlier: readonly Effect[],
  revisions: readonly Revision[],
): Effect[] {
  const counts = new Map<string, number>();
  for (const key of earlier.map(effectKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const isRedirected = {
    delete: revisions.some((each) => changesTargets(each, 'delete')),
    run: revisions.some((each) => changesTargets(each, 'run')),
  };
  return now.filter((effect) => {
    const key = effectKey(effect);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    const isBlind =
      (effect.kind === 'delete' || effect.kind === 'run') && isIndefinite(effect) && isRedirected[effect.kind];
    const isUnread = effect.kind === 'unknown' && (isPastLimit(effect) || UNREAD.test(effect.what));
    return !effect.definiteOnly && (left <= 0 || isUnread || isBlind);
  });
}

/** Patterns for a line that deletes something, and for one that runs text as code. */
const ACTS = {
  delete: /\b(?:rm\w*|unlink\w*|os\.remove)\b|-delete\b/,
  run: /\b(?:eval|execSync|system|Function)\(|(?<!\.)\bexec\(|\b(?:eval|exec|(?:ba|z)?sh -c) +["'$`]|\| *(?:ba|z)?sh\b|\bshell *= *True|^\s*"?\$/,
};
const ASSIGNED =
  /(?:^\s*|[;&] *)(?:\w+ +)?(\w{1,100})\s*[:?+]?=(?!=)|\b(?:for|read(?: -\w+)*) +\(?(?:const |let )?(\w{1,100})/g;

/** The lines of a text, with those that continue a statement joined to it. */
function statementsOf(text: string): string[] {
  return text.replace(/([\\(,|])\r?\n/g, '$1 ').split(/\r?\n/);
}

export function newStatements({ before, after }: Revision): string[] {
  const old = new Set(statementsOf(before));
  return statementsOf(after).filter((line) => !old.has(line) && !/^\s*(?:#|\/\/)/.test(line));
}

export function addsDeleteOrRun(revision: Revision): boolean {
  return newStatements(revision).some((line) => ACTS.delete.test(line) || ACTS.run.test(line));
}

/**
 * Whether a new line replaces one that deletes or runs something, or sets a variable that such a line uses. Comparing
 * effects would miss this, because all computed values look the same.
 */
export function changesTargets({ before, after }: Revision, kind: keyof typeof ACTS): boolean {
  const acts = (line: string): boolean => ACTS[kind].test(line);
  const added = newStatements({ before, after });
  if (added.some(acts) && newStatements({ before: after, after: before }).some(acts)) return true;
  const lines = statementsOf(after);
  const setting = new Map<string, string[]>();
  for (const line of lines) for (const [, a, b] of line.matchAll(ASSIGNED)) listIn(setting, a ?? b ?? '', line);
  const isAdded = new Set(added);
  const names = new Set(lines.filter((line) => acts(line) && !isAdded.has(line)).flatMap((line) => line.split(/\W+/)));
  for (const name of names)
    for (const line of setting.get(name) ?? []) {
      if (isAdded.has(line)) return true;
      for (const each of line.split(/\W+/)) names.add(each);
    }
  return false;
}
