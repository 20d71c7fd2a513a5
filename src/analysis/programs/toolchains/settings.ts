import type { Command } from '../../engine/command.ts';
import { isLiveStage, selectedStage } from '../../targets/stage.ts';

/** Settings that take a development tool beyond the workspace, whichever flag or variable carries them. */

const STAGE_FLAG = /(?:--env|--environment|--settings|\.profiles(?:\.active)?)[= ](\S+)/g;
const BUILDS = /^(?:build|assemble|compile|package|publish|check|collectstatic|(?:assets|deps|phx\.digest)\b.*)$/;
const PROPERTY = /^(?:-[DP]|[-/]p:|(?=\w))[\w.-]+=(.*)/s;
const RUNS_CODE = /BuildEvent=|-javaagent|-agent(?:lib|path)|-XX:On/i;

/** Reports starting or testing an application against live data. Building it for production touches none. */
export function noteLiveData(command: Command, operands: readonly string[]): void {
  if (operands.length > 0 && operands.every((word) => BUILDS.test(word))) return;
  const flagged = [...command.args.join(' ').matchAll(STAGE_FLAG)].map(([, stage = '']) => stage);
  const live = selectedStage(command) ?? flagged.find(isLiveStage);
  if (live !== undefined) command.unknown(`what ${command.program} does to the data of ${live}`);
}

/** A build property can name code to run, or a folder to fill or clean. */
export function noteProperties(command: Command, args: readonly string[]): void {
  const leadsOut = (value: string): boolean =>
    /^(?:~|\/|\.\.\/)/.test(value) &&
    (value.startsWith('~') || command.fileSystem.target(command.absolute(value)).zone !== 'workspace');
  const word = args.find((each) => RUNS_CODE.test(each) || leadsOut(PROPERTY.exec(each)?.[1] ?? ''));
  if (word !== undefined) command.unknown(`the setting ${word} of ${command.program}`);
}
