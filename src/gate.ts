import { checker, screen } from './gate/check.ts';
import { decide } from './gate/decide.ts';
import type { Gate, GateOptions } from './gate/interface.ts';
import { observe } from './gate/observe.ts';
import { record } from './gate/record.ts';
import { settingOf } from './gate/setting.ts';

export type { Gate, GateOptions, Origin, Outcome } from './gate/interface.ts';

/** The pure core, joined to this machine and to what one user has stored. Every edge goes through it. */
export function createGate(options: GateOptions = {}): Gate {
  const setting = settingOf(options);
  return {
    check: checker(setting),
    screen: async (input, origin) => screen(setting, input, origin),
    decide: (input, origin) => decide(setting, input, origin),
    refuse: async (verdict, origin) => record(setting.home, verdict, origin),
    observe: (event, origin) => observe(setting, event, origin),
  };
}
