import { visible } from './terminal.ts';

/** A log gets a line now and then; a terminal has one line rewritten. */
const INTERVAL_MS = { terminal: 100, log: 5000 };
const ERASE_LINE = '\r\x1b[K';

interface ProgressLine {
  show(message: string): void;
  clear(): void;
}

/** Reports on long work, on standard error. Without a terminal, short work prints nothing, unless `atOnce` is set. */
export function progressLine(subject: string, { atOnce = false } = {}): ProgressLine {
  const { stderr } = process;
  let shown = stderr.isTTY || atOnce ? 0 : Date.now();
  return {
    show(message) {
      if (Date.now() - shown < INTERVAL_MS[stderr.isTTY ? 'terminal' : 'log']) return;
      shown = Date.now();
      const line = visible(`${subject}: ${message}`);
      stderr.write(stderr.isTTY ? ERASE_LINE + (stderr.columns ? line.slice(1 - stderr.columns) : line) : `${line}\n`);
    },
    clear() {
      if (stderr.isTTY) stderr.write(ERASE_LINE);
    },
  };
}
