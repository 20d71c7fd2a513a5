import type { Running } from '../../core/running.ts';
import type { Command } from '../engine/command.ts';

/** What runs where a command does. A call whose workspace does not exist was made on some other machine. */
export function runningAt({ frame, fileSystem }: Command): Running | undefined {
  return frame.place.kind === 'local' && fileSystem.inspectable ? fileSystem.files.machine.running?.() : undefined;
}

export function portOf(text: string | undefined): number | undefined {
  const port = /^\d{1,5}$/.test(text ?? '') ? Number(text) : 0;
  return port > 0 && port < 2 ** 16 ? port : undefined;
}
