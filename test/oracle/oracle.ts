import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Example } from '../../scripts/catalogue/examples.ts';
import { DEFAULT_POLICY } from '../../src/core/policy/policy.ts';
import type { ProgramTable } from '../../src/core/program.ts';
import { type JudgedCall, judge } from '../../src/gate/judge.ts';
import { createMachine } from '../../src/platform/machine.ts';
import { didWork, findingsOf } from './findings.ts';
import { addInputs, commitProject, createHome } from './project.ts';
import { HOME, PROJECT, runConfined, type Sandbox } from './sandbox.ts';
import { readTrace } from './trace.ts';

export { allExamples } from '../../scripts/catalogue/examples.ts';
export { createSandbox } from './sandbox.ts';

export interface Result {
  readonly findings: readonly string[];
  /** The example's programs that ran and did their work. */
  readonly checked: readonly string[];
  /** Why there are none. */
  readonly reason?: string;
}

/** Checks each `allow` example that names an installed program, and reports it as it ends. */
export async function checkExamples(
  examples: readonly Example[],
  sandbox: Sandbox,
  report: (example: Example, result: Result) => void,
): Promise<void> {
  const queue = examples.filter(
    ({ decision, command, names }) =>
      decision === 'allow' &&
      command.split(/[\s/();|'"]/).some((word) => names.includes(word) && sandbox.programs.has(word)),
  );
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift()) report(next, await checkExample(next, sandbox));
  };
  await Promise.all(Array.from({ length: 2 * availableParallelism() }, work));
}

/** Runs a command in a new scratch project if the gate allows it there, and compares what it does with what the gate foresaw. */
export async function checkExample(
  { command, names }: Pick<Example, 'command' | 'names'>,
  sandbox: Sandbox,
  tables: readonly ProgramTable[] = [],
): Promise<Result> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'oracle-')));
  const home = join(scratch, 'home');
  try {
    createHome(home);
    addInputs(home, command, judgeIn(home, command, tables).effects);
    commitProject(home, names);
    const { verdict, effects } = judgeIn(home, command, tables);
    if (verdict.decision !== 'allow')
      return { findings: [], checked: [], reason: `not run: ${verdict.decision} by ${verdict.rule}` };

    const before = modifiedTimes(home);
    const run = await runConfined(command, scratch, sandbox);
    const after = modifiedTimes(home);
    const accesses = readTrace(run.trace, PROJECT);
    // The first is the shell that runs the command.
    const started = accesses.filter(({ kind, error }) => kind === 'run' && !error).slice(1);
    const programs = [...new Set(started.map(({ target }) => basename(target)))];
    const comparison = {
      ...run,
      command,
      accesses,
      programs,
      effects: JSON.parse(JSON.stringify(effects).replaceAll(home, HOME)),
      before,
      after,
    };
    const checked = didWork(comparison) ? programs.filter((name) => names.includes(name)) : [];
    const reason = `did nothing (${run.status ?? 'timed out'}): ${run.output.trim().slice(0, 120).replace(/\s+/g, ' ')}`;
    return { findings: findingsOf(comparison), checked, reason: checked.length === 0 ? reason : undefined };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function modifiedTimes(home: string): Map<string, number | undefined> {
  const paths = readdirSync(home, { recursive: true, encoding: 'utf8' });
  return new Map(
    paths.map((path) => [join(HOME, path), lstatSync(join(home, path), { throwIfNoEntry: false })?.mtimeMs]),
  );
}

function judgeIn(home: string, command: string, programs: readonly ProgramTable[]): JudgedCall {
  const workspace = join(home, 'project');
  const site = { home, workspace, cwd: workspace, platform: 'linux' } as const;
  return judge({ ...site, tool: 'Bash', input: { command } }, { ...DEFAULT_POLICY, programs }, createMachine(site));
}
