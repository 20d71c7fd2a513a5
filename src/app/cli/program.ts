import { Command } from 'commander';
import { messageOf } from '../../core/util/errors.ts';
import { addAdoptCommand } from './commands/adopt.ts';
import { addAlertsCommand } from './commands/alerts.ts';
import { addApprovalCommands } from './commands/approvals.ts';
import { addAwayCommand } from './commands/away.ts';
import { addCanaryCommand } from './commands/canary.ts';
import { addCheckCommand } from './commands/check.ts';
import { addDaemonCommand } from './commands/daemon.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addDrillCommand } from './commands/drill.ts';
import { addEvalCommand } from './commands/eval.ts';
import { addExportCommand } from './commands/export.ts';
import { addGrantCommands } from './commands/grants.ts';
import { addHaltCommands } from './commands/halt.ts';
import { addHookCommand } from './commands/hook.ts';
import { addIncidentCommand } from './commands/incident.ts';
import { addInstallCommands } from './commands/install.ts';
import { addKnownBadCommand } from './commands/known-bad.ts';
import { addLogCommand } from './commands/log.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addPolicyCommand } from './commands/policy.ts';
import { addPsCommand } from './commands/ps.ts';
import { addReplayCommand } from './commands/replay.ts';
import { addRulesCommand } from './commands/rules.ts';
import { addRunCommand } from './commands/run.ts';
import { addSessionCommand } from './commands/session.ts';
import { addSuggestCommand } from './commands/suggest.ts';
import { addTrustCommand } from './commands/trust.ts';
import { addUiCommand } from './commands/ui.ts';
import { addUndoCommand } from './commands/undo.ts';
import { addWhyCommand } from './commands/why.ts';
import { warn } from './terminal.ts';

/** Set by the build. */
declare const GATEHOUSE_VERSION: string;

/** Each file of `commands/` adds its command to the program. Help lists them under these headings, in this order. */
const COMMANDS: Readonly<Record<string, readonly ((program: Command) => void)[]>> = {
  'Setting up': [addInstallCommands, addCanaryCommand, addDoctorCommand, addRunCommand],
  'Seeing verdicts': [addCheckCommand, addReplayCommand, addLogCommand, addWhyCommand, addUiCommand],
  'Answering and allowing': [
    addAwayCommand,
    addApprovalCommands,
    addGrantCommands,
    addSuggestCommand,
    addSessionCommand,
    addAdoptCommand,
  ],
  'Tuning the rules': [addRulesCommand, addPolicyCommand, addTrustCommand, addKnownBadCommand, addEvalCommand],
  'When something goes wrong': [
    addPsCommand,
    addHaltCommands,
    addUndoCommand,
    addIncidentCommand,
    addDrillCommand,
    addAlertsCommand,
  ],
  'For other programs': [addExportCommand, addMcpCommand, addDaemonCommand, addHookCommand],
};

/** Runs one command line. A command fails by throwing an error whose message names the cause. */
export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command('gatehouse')
    .description('The permission gate for coding agents: it judges each tool call by what the call would do.')
    .version(GATEHOUSE_VERSION)
    .showHelpAfterError('Add --help for usage.');
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const add of commands) add(program);
  }
  program.commandsGroup('Help:').helpCommand('help [command]', 'Show the options of a command');

  process.stdout.on('error', leaveIfReaderLeft);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    warn(messageOf(error));
    process.exitCode = 1;
  }
}

function leaveIfReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
}
