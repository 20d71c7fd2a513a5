import { getNodeValue } from 'jsonc-parser';
import * as v from 'valibot';
import { readDocument } from './document.ts';
import { isCompound } from './match/command.ts';
import { RuleError } from './match/matcher.ts';
import { EDITORS, parseToolRule, READERS, SHELLS } from './match/tool-rule.ts';
import { compileRule } from './parse.ts';
import { type EffectRule, RULE_LISTS, type RuleList } from './schema.ts';

/** What becomes of one of Claude Code's permission rules. */
export type Candidate = { readonly list: RuleList; readonly rule: string } & (
  | { readonly kind: 'plain' }
  /** It allows anything on other machines, or in a service. */
  | { readonly kind: 'broad'; readonly readOnly: EffectRule }
  /** It allows any code. */
  | { readonly kind: 'blanket' }
  | { readonly kind: 'unusable'; readonly why: string }
);

const REMOTE_PROGRAMS = new Set(
  `ssh curl wget gh glab docker podman kubectl oc helm terraform tofu pulumi aws az gcloud gsutil doctl fly flyctl
  heroku railway vercel netlify wrangler firebase supabase psql mysql mongosh redis-cli sqlite3 systemctl`.split(/\s+/),
);
const RUNS_ANYTHING = /^(?:(?:ba|z|da)?sh|pwsh|powershell|python[\d.]*|node|deno|ruby|perl|php|eval)(?: -[ce])?$/;

const rules = v.optional(v.array(v.string()), []);
const SETTINGS = v.object({ permissions: v.optional(v.object({ deny: rules, ask: rules, allow: rules }), {}) });

/** Reads the rules of a Claude Code settings file. It throws, naming the cause, if the file is broken. */
export function claudeCandidates(text: string, file: string, scope: 'user' | 'project'): Candidate[] {
  const { root, faults, lineAt } = readDocument(text);
  if (faults[0]) throw new Error(`${file}:${lineAt(faults[0].offset)}: ${faults[0].message}.`);
  const settings = v.safeParse(SETTINGS, root ? getNodeValue(root) : {});
  if (!settings.success) throw new Error(`${file}: "permissions" must hold lists of rules in double quotes.`);
  return RULE_LISTS.flatMap((list) => settings.output.permissions[list].map((rule) => assess(list, rule, scope)));
}

function assess(list: RuleList, rule: string, scope: 'user' | 'project'): Candidate {
  try {
    compileRule(rule, { restricts: list !== 'allow' });
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    return { list, rule, kind: 'unusable', why: error.message };
  }
  const { tool, specifier = '' } = parseToolRule(rule);
  if (list === 'allow' && SHELLS.includes(tool)) return assessCommand(rule, specifier);
  // In Claude Code's user settings, one leading slash is the folder of that file.
  const moves = scope === 'user' && [...READERS, ...EDITORS].includes(tool) && /^\/(?!\/)/.test(specifier);
  return { list, rule: moves ? `${tool}(~/.claude${specifier})` : rule, kind: 'plain' };
}

function assessCommand(rule: string, specifier: string): Candidate {
  const allow = { list: 'allow', rule } as const;
  if (isCompound(specifier)) return { ...allow, kind: 'unusable', why: 'the gate allows single commands, not lines' };
  const stem = /^(.+?)[ :]?\*$/.exec(specifier)?.[1] ?? '';
  if (specifier === '' || RUNS_ANYTHING.test(stem)) return { ...allow, kind: 'blanket' };
  if (REMOTE_PROGRAMS.has(stem)) return { ...allow, kind: 'broad', readOnly: { program: stem, readOnly: true } };
  const host = /^ssh (?:[\w.-]+@)?(\w[\w-]*(?:\.[\w-]+)*)$/.exec(stem)?.[1];
  return host ? { ...allow, kind: 'broad', readOnly: { host, readOnly: true } } : { ...allow, kind: 'plain' };
}
