import { dirname, join } from 'node:path';
import { HOST } from '../../adapters/hosts/claude/names.ts';
import { readSettings, userSettingsFile } from '../../adapters/hosts/claude/settings.ts';
import { applyChange } from '../../adapters/hosts/file-change.ts';
import { currentInstallContext } from '../../adapters/hosts/installers.ts';
import { readSettingsText } from '../../adapters/hosts/settings-file.ts';
import type { Site } from '../../core/call.ts';
import { appendRule } from '../../core/policy/append.ts';
import { claudeCandidates, type ImportedRule } from '../../core/policy/import-claude.ts';
import { describeProblem, ruleText } from '../../core/policy/policy.ts';
import { type RuleEntry, type RuleList, SOFT_ALLOW } from '../../core/policy/schema.ts';
import { currentSite, locationsOf, toNative, toPortable } from '../../platform/locations.ts';
import { loadPolicy, PROJECT_FILE, readProjectPolicy, requireOwnRules } from '../../state/policy/files.ts';
import { parsePolicy } from '../../state/policy/parser.ts';
import { showRule } from './policy-report.ts';
import { confirm, hasTerminal, paint, print, visible } from './terminal.ts';

export interface ImportOptions {
  readonly project?: boolean;
  readonly asWritten?: boolean;
  readonly yes?: boolean;
}

interface Plan {
  readonly sources: readonly string[];
  readonly file: string;
  /** The policy's text, if the file exists. */
  readonly before: string | undefined;
  /** Those that the policy does not hold yet. */
  readonly candidates: readonly ImportedRule[];
  /** Claude Code's allow rules that the policy holds under `allow`, where they lift asks. */
  readonly lifting: readonly string[];
}

/** A rule to add, or one that is left out. */
interface Choice {
  readonly list: RuleList;
  readonly entry: RuleEntry;
  readonly add: boolean;
  readonly note?: string;
}

/** Previews the import, and writes it if the person agrees. */
export async function importClaudeRules(site: Site, options: ImportOptions): Promise<void> {
  requireOwnRules(site);
  const { sources, file, before, candidates, lifting } = plan(site, options);
  const asking = !options.yes && hasTerminal();
  const choices: Choice[] = [];
  for (const candidate of candidates) choices.push(await choose(candidate, Boolean(options.asWritten), asking));
  const additions = choices.filter(({ add }) => add);
  const isSoft = (list: RuleList): boolean => list === 'allow' && !options.asWritten;

  print(visible(`From ${sources.join(' and ')}`), visible(`into ${file}:`), ...choices.map(showChoice));
  if (additions.some(({ list }) => isSoft(list)))
    print(`Allow rules go under "${SOFT_ALLOW}": they clear what the gate has no opinion on, and lift no ask.`);
  if (lifting.length > 0 && !options.asWritten)
    print(
      `These stand under "allow", and so lift asks. Move them to "${SOFT_ALLOW}" if that is not wanted:`,
      ...lifting.map((rule) => `  ${visible(rule)}`),
    );
  if (additions.length === 0) print('Nothing to import.');
  else if (options.yes || (asking && (await confirm('Add the rules marked +?')))) {
    const after = additions.reduce(
      (draft, { list, entry }) => appendRule(draft, isSoft(list) ? SOFT_ALLOW : list, entry),
      before ?? '',
    );
    const backup = applyChange({ file, before, after, isShared: false });
    if (backup) print(`The old file is kept as ${visible(backup)}.`);
    print(`Imported.${options.project ? ' Allow rules hold once you run gatehouse trust.' : ''}`);
  } else print(`Nothing was written.${asking ? '' : ' Pass --yes to import.'}`);
}

/** A step of `install`, so that what the person has already allowed reaches the gate. */
export async function offerRuleImport(hosts: readonly string[]): Promise<void> {
  if (!hosts.includes(HOST)) return;
  const site = currentSite();
  if (loadPolicy(site).managedOnly) return;
  if (!plan(site, {}).candidates.some(({ kind }) => kind === 'plain' || kind === 'broad')) return;
  print('', 'Claude Code has permission rules that the gate does not know yet.');
  await importClaudeRules(site, {});
}

function filesOf(site: Site, scope: 'user' | 'project'): Pick<Plan, 'sources' | 'file'> {
  if (scope === 'user') {
    return { sources: [userSettingsFile(currentInstallContext())], file: locationsOf(site.home).userPolicy };
  }
  const folder = toNative(site.workspace);
  return {
    sources: ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    file: readProjectPolicy(site)?.policy.file ?? join(folder, PROJECT_FILE),
  };
}

function plan(site: Site, { project, asWritten }: ImportOptions): Plan {
  const scope = project ? 'project' : 'user';
  const { sources, file } = filesOf(site, scope);
  const before = readSettingsText(file);
  const { rules, problems } = parsePolicy(before ?? '', { scope, file });
  if (problems[0]) throw new Error(`Fix the policy first: ${describeProblem(problems[0])}`);

  const held = new Set(
    Object.entries(rules).flatMap(([list, own]) =>
      own.flatMap(({ text, soft }) => (soft && asWritten ? [] : `${list} ${text}`)),
    ),
  );
  const isNew = (candidate: ImportedRule): boolean => {
    const forms = [candidate.rule, ...(candidate.kind === 'broad' ? [ruleText(candidate.readOnly)] : [])];
    const keys = forms.map((form) => `${candidate.list} ${form}`);
    const known = keys.some((key) => held.has(key));
    for (const key of keys) held.add(key);
    return !known;
  };
  const candidates = sources.flatMap((source) => {
    const { deny = [], ask = [], allow = [] } = readSettings(source, readSettingsText(source) ?? '').permissions ?? {};
    return claudeCandidates({ deny, ask, allow }, scope === 'user' ? toPortable(dirname(source)) : undefined);
  });
  const offered = new Set(candidates.flatMap(({ list, rule }) => (list === 'allow' ? rule : [])));
  const lifting = rules.allow.flatMap(({ text, soft }) => (!soft && offered.has(text) ? text : []));
  return { sources, file, before, candidates: candidates.filter(isNew), lifting };
}

async function choose(candidate: ImportedRule, asWritten: boolean, asking: boolean): Promise<Choice> {
  const { list, rule } = candidate;
  const unchanged = { list, entry: rule, add: true };
  if (candidate.kind === 'unusable') return { ...unchanged, add: false, note: candidate.why };
  if (candidate.kind === 'plain' || asWritten) return unchanged;
  if (candidate.kind === 'blanket')
    return { ...unchanged, add: false, note: 'it allows any code; --as-written keeps it' };
  const question = `${visible(rule)} also allows changes. Keep that, rather than its read-only form?`;
  if (asking && (await confirm(question))) return unchanged;
  return { list, entry: candidate.readOnly, add: true, note: `the read-only form of ${rule}` };
}

function showChoice({ list, entry, add, note }: Choice): string {
  return `  ${add ? '+   ' : 'skip'} ${showRule(list, entry)}${note ? `  ${paint('dim', `(${visible(note)})`)}` : ''}`;
}
