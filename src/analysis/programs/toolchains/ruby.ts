import type { LineHandlers } from '../program.ts';
import { installOperands } from './packaged.ts';

const SELECTS_DATA = /^(?:RAILS_ENV|RACK_ENV|DATABASE_URL)=/;

export const RUBY: LineHandlers = {
  install(line) {
    const scope = line.words[0] === 'add' ? 'project' : 'global';
    installOperands(line, { ecosystem: 'rubygems', scope }, ':', ['-v', '--version']);
  },
  /** Rake takes an operand such as `RAILS_ENV=production` for a variable. */
  variables({ command }) {
    const variables = command.args.filter((word) => SELECTS_DATA.test(word));
    const others = command.args.filter((word) => !SELECTS_DATA.test(word));
    if (variables.length > 0) command.run(['env', ...variables, command.program, ...others]);
  },
};
