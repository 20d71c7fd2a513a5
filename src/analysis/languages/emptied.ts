/** The files that code empties. That loses as much as deleting them, unless something then goes into them. */
export class EmptiedFiles {
  private readonly reports = new Map<string, () => void>();
  private readonly filled = new Set<string>();
  /** The files whose position is past what the code has written. */
  private readonly advanced = new Set<string>();

  /** Keeps the first report of a file's loss, which knows what it held. */
  add(path: string, report: () => void): void {
    if (!this.reports.has(path)) this.reports.set(path, report);
  }

  fill(path: string): void {
    this.filled.add(path);
    this.advanced.add(path);
  }

  rewind(path: string): void {
    this.advanced.delete(path);
  }

  /** Cuts a file off at its position. */
  cut(path: string): void {
    if (!this.advanced.has(path)) this.filled.delete(path);
  }

  /** Reports the loss of those among the files that nothing has gone into so far. */
  report(paths: Iterable<string> = this.reports.keys()): void {
    for (const path of paths) if (!this.filled.has(path)) this.reports.get(path)?.();
  }
}
