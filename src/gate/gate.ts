import { checker, screen } from './check.ts';
import { createContext } from './context.ts';
import { decide } from './decide.ts';
import type { Gate, GateOptions } from './interface.ts';
import { observe } from './observe.ts';
import { record } from './record.ts';

export type { Gate, GateOptions, Origin, Outcome } from './interface.ts';

/** Joins the pure core to this machine and to what one user has stored. Every adapter goes through it. */
export function createGate(options: GateOptions = {}): Gate {
  const context = createContext(options);
  return {
    check: checker(context),
    screen: async (input, origin) => screen(context, input, origin),
    decide: (input, origin) => decide(context, input, origin),
    refuse: async (verdict, origin) => record(context.home, verdict, origin),
    observe: (event, origin) => observe(context, event, origin),
  };
}
