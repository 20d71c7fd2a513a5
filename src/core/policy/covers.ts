import { matches, starPattern } from '../text/wildcard.ts';
import { isCompound } from './match/command.ts';
import { hostTest } from './match/host.ts';
import { EDITORS, parseToolRule, READERS, SHELLS, type ToolRule, toolTest } from './match/tool-rule.ts';
import type { EffectRule, RuleEntry } from './schema.ts';

/** Whether one rule matches all that another does. It goes by their text, and answers no when in doubt. */
export function covers(wide: RuleEntry, narrow: RuleEntry): boolean {
  if (typeof wide !== 'string') {
    if (typeof narrow !== 'string') return coversEffects(wide, narrow);
    const { tool, specifier } = parseToolRule(narrow);
    if (!SHELLS.includes(tool) || !specifier || isCompound(specifier)) return false;
    return coversEffects(wide, { program: specifier.split(/\s|:\*$/)[0] });
  }
  if (typeof narrow === 'string') return coversTool(parseToolRule(wide), parseToolRule(narrow));
  return (
    narrow.program !== undefined && coversTool(parseToolRule(wide), { tool: 'Bash', specifier: `${narrow.program} *` })
  );
}

function coversEffects(wide: EffectRule, narrow: EffectRule): boolean {
  const [kinds, narrowKinds] = [[wide.effect ?? []].flat(), [narrow.effect ?? []].flat()];
  return (
    (['host', 'program', 'path', 'readOnly'] as const).every((key) => [undefined, narrow[key]].includes(wide[key])) &&
    (kinds.length === 0 || (narrowKinds.length > 0 && narrowKinds.every((kind) => kinds.includes(kind))))
  );
}

function coversTool({ tool, specifier: wide }: ToolRule, { tool: narrowTool, specifier: narrow }: ToolRule): boolean {
  if (wide === undefined) return tool === narrowTool || toolTest(tool)(narrowTool);
  if (narrow === undefined) return false;
  if ([READERS, EDITORS].some((family) => family.includes(tool) && family.includes(narrowTool))) {
    return wide === narrow || (wide.endsWith('/**') && narrow.startsWith(wide.slice(0, -2)));
  }
  if (tool !== narrowTool) return false;
  if (tool === 'WebFetch') {
    const domain = (specifier: string): string => specifier.replace(/^domain\s*:\s*/, '');
    return hostTest(domain(wide), false)(domain(narrow));
  }
  const [pattern, text] = [starPattern(wide.replace(/:\*$/, ' *')), narrow.replace(/:\*$/, ' *')];
  return matches(pattern, text) || (/[ :]\*$/.test(wide) && matches(pattern, `${text} `));
}
