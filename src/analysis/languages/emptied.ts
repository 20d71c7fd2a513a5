/**
 * Tracks the files that code truncates. That loses as much as deleting them, unless something is then written to them.
 */
export class EmptiedFiles {
  private readonly reports = new Map<string, () => void>();
  private readonly filled = new Set<string>();
  /** The files whose position is past what the code has written. */
  private readonly advanced = new Set<string>();

  /**
   * Registers how to report a file's loss. Only the first report is kept, because it describes the original content.
   */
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

  /** Reports the loss of each of these files that nothing has been written to so far. */
  report(paths: Iterable<string> = this.reports.keys()): void {
    for (const path of paths) if (!this.filled.has(path)) this.reports.get(path)?.();
  }
}
