import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { followLinks, inspect, inspectTarget, readRegularFile, writeAtomically } from '../machine/files.ts';
import { locationsOf, toNative } from '../machine/locations.ts';
import { PROJECT_FILE, readProjectPolicy } from '../machine/policy-files.ts';
import type { Site } from '../model/call.ts';
import { LIMITS } from '../model/limits.ts';
import { appendRule } from '../policy/append.ts';
import { type Candidate, claudeCandidates } from '../policy/import-claude.ts';
import { parsePolicy } from '../policy/parse.ts';
import { describeProblem, ruleText } from '../policy/policy.ts';
import type { RuleEntry, RuleList } from '../policy/schema.ts';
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
  readonly text: string;
  /** Those that the policy does not hold yet. */
  readonly candidates: readonly Candidate[];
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
  const { sources, file, text, candidates } = plan(site, options.project ? 'project' : 'user');
  const asking = !options.yes && hasTerminal();
  const choices: Choice[] = [];
  for (const candidate of candidates) choices.push(await choose(candidate, Boolean(options.asWritten), asking));
  const additions = choices.filter(({ add }) => add);

  print(visible(`From ${sources.join(' and ')}`), visible(`into ${file}:`), ...choices.map(showChoice));
  if (additions.length === 0) print('Nothing to import.');
  else if (options.yes || (asking && (await confirm('Add the rules marked +?')))) {
    const updated = additions.reduce((draft, { list, entry }) => appendRule(draft, list, entry), text);
    writeAtomically(followLinks(file), updated, inspectTarget(file)?.mode);
    print(`Imported.${options.project ? ' Allow rules hold once you run gatehouse trust.' : ''}`);
  } else print(`Nothing was written.${asking ? '' : ' Pass --yes to import.'}`);
}

/** For `install`. An import loosens the gate, so it happens only if a person agrees to it. */
export async function offerClaudeImport(site: Site, asking: boolean): Promise<void> {
  const { candidates } = plan(site, 'user');
  if (!candidates.some(({ kind }) => kind === 'plain' || kind === 'broad')) return;
  print('', 'Claude Code has permission rules that the gate does not know yet.');
  if (asking) await importClaudeRules(site, {});
  else print('To bring them over, run: gatehouse policy import claude');
}

function plan(site: Site, scope: 'user' | 'project'): Plan {
  const folder = toNative(scope === 'user' ? site.home : site.workspace);
  const names = scope === 'user' ? ['settings.json'] : ['settings.json', 'settings.local.json'];
  const sources = names.map((name) => join(folder, '.claude', name));
  const file =
    scope === 'user'
      ? locationsOf(site.home).userPolicy
      : (readProjectPolicy(site)?.policy.file ?? join(folder, PROJECT_FILE));
  const text = textOf(file);
  const { rules, problems } = parsePolicy(text, { scope, file });
  if (problems[0]) throw new Error(`Fix the policy first: ${describeProblem(problems[0])}`);

  const held = new Set(Object.entries(rules).flatMap(([list, own]) => own.map((rule) => `${list} ${rule.text}`)));
  const isNew = (candidate: Candidate): boolean => {
    const forms = [candidate.rule, ...(candidate.kind === 'broad' ? [ruleText(candidate.readOnly)] : [])];
    const keys = forms.map((form) => `${candidate.list} ${form}`);
    const known = keys.some((key) => held.has(key));
    for (const key of keys) held.add(key);
    return !known;
  };
  const candidates = sources.flatMap((source) => claudeCandidates(textOf(source), source, scope)).filter(isNew);
  return { sources, file, text, candidates };
}

/** Empty if there is no such file. Bytes that are not UTF-8 are refused, as writing the text back would lose them. */
function textOf(file: string): string {
  if (!inspect(file)) return '';
  const content = readRegularFile(file, LIMITS.policyBytes);
  if (!content) throw new Error(`${file} cannot be read, or is over ${LIMITS.policyBytes / 2 ** 20} MiB.`);
  if (!isUtf8(content)) throw new Error(`${file} is not UTF-8; save it in that encoding.`);
  return new TextDecoder().decode(content);
}

async function choose(candidate: Candidate, asWritten: boolean, asking: boolean): Promise<Choice> {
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
