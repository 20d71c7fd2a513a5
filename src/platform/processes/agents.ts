import { basename } from 'node:path';
import type { Process } from './process.ts';

export const GATE_PROGRAM = /(?:^|\/)gatehouse(?:\.cjs)?$/;

/** Whether the program, or the script that Node runs, bears the host's name or is one of its installed versions. */
export function runsHost({ args: [program = '', ...rest] }: Process, host: string): boolean {
  const file = /^(?:node|bun)$/.test(basename(program)) ? rest.find((word) => !word.startsWith('-')) : program;
  return new RegExp(`(?:^|/)${host}(?:\\.exe|\\.js|/versions/[\\d.]+|-code/cli\\.js)?$`).test(file ?? '');
}
