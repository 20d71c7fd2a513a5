import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import * as v from 'valibot';
import { failedExamples } from '../../analysis/programs/failed-examples.ts';
import { type CompiledRule, compileRule } from '../../core/policy/compile.ts';
import { type Fault, membersOf, readDocument } from '../../core/policy/document.ts';
import { type RuleContext, RuleError } from '../../core/policy/match/matcher.ts';
import { type PolicyFile, type PolicyRule, type PolicySource, ruleText } from '../../core/policy/policy.ts';
import {
  EFFECT_RULE,
  LIST_KEYS,
  type ListKey,
  POLICY_FILE,
  type PolicySettings,
  type RuleList,
  SOFT_ALLOW,
  unknownKey,
} from '../../core/policy/schema.ts';
import { closest } from '../../core/policy/suggest.ts';

const KEYS = Object.keys(POLICY_FILE.entries);

export function unreadablePolicy(origin: PolicySource, message: string): PolicyFile {
  const problems = [{ file: origin.file, line: 1, message }];
  return { ...origin, rules: { deny: [], ask: [], allow: [] }, settings: {}, problems };
}

/** Reads each key and each rule by itself, so that a fault in one loses no other. */
export function parsePolicy(text: string, origin: PolicySource): PolicyFile {
  const { root, lineAt, faults: syntax } = readDocument(text);
  const { scope, file, project } = origin;
  const faults = [...syntax];
  const rules: Record<RuleList, PolicyRule[]> = { deny: [], ask: [], allow: [] };
  const settings: PolicySettings = {};

  const readRules = (key: ListKey, node: Node): void => {
    const [list, soft] = key === SOFT_ALLOW ? (['allow', { soft: true }] as const) : [key];
    if (node.type !== 'array') faults.push({ offset: node.offset, message: `"${key}" must be a list in [ ]` });
    for (const item of node.type === 'array' ? (node.children ?? []) : [node]) {
      const rule = readRule(item, { restricts: list !== 'allow', project }, faults);
      if (rule) rules[list].push({ ...rule, ...soft, scope, file, line: lineAt(item.offset) });
    }
  };

  if (root && root.type !== 'object') faults.push({ offset: root.offset, message: 'a policy is an object in { }' });
  for (const { key, offset, value } of root ? membersOf(root) : []) {
    const list = LIST_KEYS.find((name) => name === key);
    if (list) readRules(list, value);
    else if (!KEYS.includes(key)) {
      faults.push({ offset, message: unknownKey(key, KEYS) });
      if (closest(key, KEYS) === 'deny') readRules('deny', value);
    } else if (key === 'managedOnly' && scope !== 'managed') {
      faults.push({ offset, message: '"managedOnly" belongs in the managed policy' });
    } else Object.assign(settings, readSetting(key, value, faults));
  }
  const problems = faults.map(({ offset, message }) => ({ file, line: lineAt(offset), message }));
  return { ...origin, rules, settings, problems };
}

function readSetting(key: string, node: Node, faults: Fault[]): PolicySettings | undefined {
  const result = v.safeParse(POLICY_FILE, { [key]: getNodeValue(node) });
  if (!result.success) {
    faults.push(...result.issues.map((issue) => locate(issue, node, 1)));
    return undefined;
  }
  for (const [index, program] of (result.output.programs ?? []).entries()) {
    for (const { line, message } of failedExamples(program)) {
      faults.push({ offset: (findNodeAtLocation(node, [index, 'examples', line]) ?? node).offset, message });
    }
  }
  return result.output;
}

/** `depth` is how many keys of the issue's path lead to `node`. */
function locate(
  { path = [], message }: Pick<v.BaseIssue<unknown>, 'message'> & { path?: v.IssuePathItem[] },
  node: Node,
  depth: number,
): Fault {
  const keys = path.map(({ key }) => (typeof key === 'number' ? key : String(key)));
  const { offset } = findNodeAtLocation(node, keys.slice(depth)) ?? node;
  const name = path.findLast((item) => item.origin === 'value' && typeof item.key === 'string')?.key;
  return { offset, message: name ? `in "${name}": ${message}` : message };
}

function readRule(node: Node, context: RuleContext, faults: Fault[]): CompiledRule | undefined {
  if (node.type !== 'string' && node.type !== 'object') {
    faults.push({ offset: node.offset, message: 'a rule is text such as "Bash(git push *)", or an object in { }' });
    return undefined;
  }
  const result = v.safeParse(node.type === 'string' ? v.string() : EFFECT_RULE, getNodeValue(node));
  if (!result.success) {
    faults.push(...result.issues.map((issue) => locate(issue, node, 0)));
    return undefined;
  }
  try {
    return compileRule(result.output, context);
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    faults.push({ offset: node.offset, message: `in ${ruleText(result.output)}: ${error.message}` });
    return undefined;
  }
}
