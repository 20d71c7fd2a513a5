import { FAMILIES } from '../../src/analysis/programs/families.ts';
import type { Effect } from '../../src/core/effect.ts';
import { DEFAULT_POLICY } from '../../src/core/policy/policy.ts';
import type { ProgramTable } from '../../src/core/program.ts';
import { render } from '../../src/core/render.ts';
import type { RenderedVerdict } from '../../src/core/verdict.ts';
import { judge } from '../../src/gate/judge.ts';
import { createMachine } from '../../src/platform/machine.ts';
import { NOWHERE, rowsOf } from '../../test/support/judge.ts';
import type { Listed } from './read.ts';

export interface Example {
  /** The file in the catalogue, or the family in code. */
  readonly source: string;
  readonly names: readonly string[];
  readonly command: string;
  readonly decision: string;
}

/** The examples of these entries, and of the programs in code. */
export function allExamples(listed: readonly Listed[]): Example[] {
  return [
    ...listed.flatMap(({ file, entry: { names, examples = {} } }) =>
      Object.entries(examples).map(([command, expected]) => {
        return { source: `catalogue/${file}`, names, command, decision: expected.split(' ')[0] ?? '' };
      }),
    ),
    ...Object.entries(FAMILIES).flatMap(([source, family]) =>
      family().flatMap(({ names, examples }) =>
        rowsOf(examples).map(([decision, command]) => ({ source, names, command, decision })),
      ),
    ),
  ];
}

/** The verdict on a command and the labels of its effects, in a workspace that does not exist. */
export function outcomeOf(
  command: string,
  programs: ProgramTable[] = [],
): { verdict: RenderedVerdict; labels: string[] } {
  const call = { ...NOWHERE, tool: 'Bash', input: { command } };
  const { verdict, effects } = judge(call, { ...DEFAULT_POLICY, programs }, createMachine(NOWHERE));
  return { verdict: render(verdict), labels: [...new Set(effects.flatMap(labelsOf))] };
}

/** What is wrong with an expectation such as `ask deploy context=prod !unknown`, if anything. */
export function mismatch(command: string, expected: string, programs: ProgramTable[] = []): string[] {
  const { verdict, labels } = outcomeOf(command, programs);
  const [decision, ...wanted] = expected.split(' ');
  const holds = wanted.every((label) => labels.includes(label.replace(/^!/, '')) !== label.startsWith('!'));
  if (holds && verdict.decision === decision && verdict.rule !== 'gate.internal-error') return [];
  return [`${command}: expected "${expected}", got "${[verdict.decision, ...labels].join(' ')}" (${verdict.reason})`];
}

/** The words by which an example can name an effect. `catalogue/README.md` lists them. */
function labelsOf(effect: Effect): string[] {
  const place = effect.place.kind === 'local' ? [] : [`${effect.place.kind}:${effect.place.name}`];
  return [...actLabels(effect), ...place];
}

function actLabels(effect: Effect): string[] {
  switch (effect.kind) {
    case 'read':
      return [`${{ names: 'list', use: 'use', content: 'read' }[effect.access]}:${short(effect.target.path)}`];
    case 'write':
    case 'delete':
      return [`${effect.kind}:${short(effect.target.path)}`];
    case 'run':
      return [effect.code === 'project' ? 'develop' : `run:${effect.code}`];
    case 'network':
      return [`${effect.direction}:${effect.host}`];
    case 'listen':
      return [effect.exposed ? 'expose' : 'listen'];
    case 'install':
      return [`${effect.scope === 'global' ? 'install-global' : 'install'}:${effect.spec}`];
    case 'system':
      return [effect.action === 'change' ? 'configure' : effect.action];
    case 'secret':
      return [effect.action === 'print' ? 'reveal' : 'sensitive'];
    case 'service':
      return [
        effect.action,
        ...(effect.targets ?? []).map((each) => `${each.kind}=${'name' in each ? each.name : `@${each.lookup}`}`),
      ];
    default:
      return [effect.kind];
  }
}

function short(path: string): string {
  const { workspace, home } = NOWHERE;
  return path.replace(`${workspace}/`, '').replace(workspace, '.').replace(home, '~');
}
