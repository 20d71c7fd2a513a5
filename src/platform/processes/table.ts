import { linuxTable } from './linux.ts';
import defer * as macos from './macos.ts';
import type { ProcessTable } from './process.ts';

const TABLES: Partial<Record<NodeJS.Platform, () => ProcessTable>> = {
  linux: () => linuxTable,
  darwin: () => macos.macosTable,
};

const EMPTY_TABLE: ProcessTable = { read: async () => [], connections: async () => [] };

export const SEES_PROCESSES = process.platform in TABLES;

/** This system's processes; none unless `SEES_PROCESSES`. */
export const processTable: ProcessTable = TABLES[process.platform]?.() ?? EMPTY_TABLE;

/** What to tell the person unless `SEES_PROCESSES`. */
export const BY_HAND =
  "Gatehouse cannot see this system's processes. On Windows, list them in PowerShell with " +
  '"Get-CimInstance Win32_Process | Sort-Object CreationDate | Select-Object ProcessId, ParentProcessId, CommandLine", ' +
  'and end the agent and each one that it started with "taskkill /PID ID /T /F".';
