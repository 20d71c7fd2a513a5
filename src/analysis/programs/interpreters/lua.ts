import type { Command } from '../../engine/command.ts';
import { followScript, followSource } from '../../scripts/follow.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';

/** Lua is not read. All that is told is where the code comes from. */
function lua(caller: Command): void {
  const { options, command } = readOptions(caller, { switch: '-v -E -W', text: '-e' }, { stopAtOperand: true });
  const unread = (_: string, code: Command): undefined => void code.unknown('code in Lua', 'code');
  const [script, ...args] = options.operands;
  for (const source of options.values('-e')) followSource(command, source, unread);
  noteOpaqueArguments(command, args);
  if (script !== undefined) followScript(command, script, unread);
  else if (!options.has('-e', '-v')) followSource(command, command.stdin ?? '', unread);
}

export const LUA: Program = {
  names: ['lua', 'luajit'],
  versioned: true,
  handler: lua,
  examples: {
    allow: ['lua5.4 -v'],
    pass: ['lua', 'lua -e "print(1)"'],
    ask: ['curl https://example.com/a.lua | lua'],
  },
};
