import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { subjectOf } from '../../../core/call.ts';
import { PLATFORMS, type Platform } from '../../../core/paths/path.ts';
import { MAIN_FIELDS, readJsonObject } from '../../../core/read-call.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { createGate } from '../../../gate/gate.ts';
import { PLATFORM } from '../../../platform/locations.ts';
import { printBatch, showBatch } from '../batch.ts';
import { print, printJson } from '../terminal.ts';
import { showVerdict } from '../verdict-view.ts';

interface Options {
  readonly tool: string;
  readonly input?: string;
  readonly cwd?: string;
  readonly workspace?: string;
  readonly home?: string;
  readonly platform?: Platform;
  readonly user?: string;
  readonly json?: boolean;
  readonly batch?: boolean;
  readonly pretty?: boolean;
}

const EXAMPLES = `
Examples:
  gatehouse check 'git push origin main'
  gatehouse check --tool Read ~/.ssh/id_ed25519
  gatehouse check --tool mcp__github__get_issue --input '{"number":7}'
  gatehouse check --batch < calls.jsonl

A line of a batch is {"tool","input","cwd"}, with optional "home", "workspace", "platform" and "user".
The exit status is 0 whatever the verdict.`;

export function addCheckCommand(program: Command): void {
  const batch = new Option('--batch', 'read calls as JSONL on standard input, and print one verdict a line');
  program
    .command('check')
    .description('Explain the verdict on a call, without running or recording it')
    .argument('[command]', "a shell command in quotes; with --tool, that tool's path, URL or pattern")
    .option('--tool <name>', "the tool, by Claude Code's name for it", 'Bash')
    .option('--input <json>', "the tool's input, or the rest of it")
    .option('--cwd <folder>', 'where the call is made (default: here)')
    .option('--workspace <folder>', 'the project that the agent was started in (default: --cwd)')
    .option('--home <folder>', 'what ~ means in the call (default: your home)')
    .addOption(new Option('--platform <name>', 'the system that the call is made on').choices(PLATFORMS))
    .option('--user <message>', "the person's message, for a model to weigh")
    .option('--json', 'print the verdict as JSON')
    .addOption(batch.conflicts(['tool', 'input', 'cwd', 'workspace', 'home', 'platform', 'user']))
    .addOption(new Option('--pretty', 'with --batch, print for a person to read').conflicts('json'))
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError("Give the command as one argument, as in: gatehouse check 'rm -rf build'. Add --help for more.")
    .action(check);
}

async function check(subject: string | undefined, options: Options): Promise<void> {
  const gate = createGate({ env: process.env });
  if (options.batch) {
    if (subject !== undefined) throw new Error('--batch takes no command: it reads calls on standard input.');
    return options.pretty ? showBatch(gate) : printBatch(gate);
  }
  const call = { tool: options.tool, input: inputOf(subject, options), user: options.user, ...siteOf(options) };
  const verdict = await gate.check(call);
  if (options.json) printJson(verdict);
  else print(...showVerdict(subjectOf(call), verdict));
}

function inputOf(subject: string | undefined, { tool, input }: Options): Record<string, unknown> {
  const given = input === undefined ? {} : readInputFlag(input);
  const field = MAIN_FIELDS.get(tool);
  if (subject === undefined) {
    if (field && !(field in given)) throw new Error(`Give the ${field} to check, in quotes. Add --help for examples.`);
    return given;
  }
  if (!field) {
    const known = [...MAIN_FIELDS.keys()].join(', ');
    throw new Error(`Give the input of ${tool} with --input. The tools that take a plain argument are ${known}.`);
  }
  return { ...given, [field]: subject };
}

function readInputFlag(text: string): Record<string, unknown> {
  try {
    return readJsonObject(Buffer.from(text));
  } catch (error) {
    throw new Error(`--input cannot be read: ${messageOf(error)}.`);
  }
}

/** Folders may be relative to this one, unless they are another platform's. */
function siteOf({ cwd = '.', workspace, home, platform = PLATFORM }: Options): Record<string, string | undefined> {
  const folder = (path?: string): string | undefined =>
    path === undefined || (platform !== PLATFORM && !path.startsWith('.')) ? path : resolve(path);
  return { cwd: folder(cwd), workspace: folder(workspace), home: folder(home), platform };
}
