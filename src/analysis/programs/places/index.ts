import type { Program } from '../program.ts';
import { COPIERS } from './copy.ts';
import { SCREEN } from './screen.ts';
import { SSH } from './ssh.ts';
import { TERMINALS } from './terminals.ts';
import { TMUX } from './tmux.ts';

/** Programs that reach another host, terminal or system. */
export const PLACES: readonly Program[] = [...SSH, ...COPIERS, TMUX, SCREEN, ...TERMINALS];
