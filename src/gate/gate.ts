import { checker, screen } from './check.ts';
import { decide } from './decide.ts';
import type { Gate, GateOptions } from './interface.ts';
import { observe } from './observe.ts';
import { record } from './record.ts';
import { settingOf } from './setting.ts';

export type { Gate, GateOptions, Origin, Outcome } from './interface.ts';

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
