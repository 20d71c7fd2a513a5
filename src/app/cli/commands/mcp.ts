import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { warn } from '../terminal.ts';

interface Options {
  readonly name?: string;
  readonly workspace: string;
}

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('Start a stdio MCP server, and judge each of its tool calls for any client')
    .usage('[options] -- <server...>')
    .argument('<server...>', "the server's program and its arguments")
    .option(
      '--name <name>',
      "the SERVER of rules for mcp__SERVER__TOOL (without it, only deny and ask rules follow the server's own name)",
    )
    .option('--workspace <folder>', 'the project whose policy applies', '.')
    .action(serveMcp);
}

async function serveMcp(command: string[], { name, workspace }: Options): Promise<void> {
  const { serve } = await import('../../../adapters/mcp/serve.ts');
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  const place = { cwd: process.cwd(), workspace: resolve(workspace), home: homedir(), env: process.env };
  const ending = await serve({ ...place, command, name, warn, stop: stop.signal });
  if (ending === 'server') warn('The MCP server has ended.');
  // A call that still waits for a model or an approval has nobody left to answer to.
  process.stdout.write('', () => process.exit(ending === 'server' ? 1 : 0));
}
