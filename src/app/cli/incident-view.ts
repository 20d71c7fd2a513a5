import type { Incident, IncidentEntry, Topic } from '../../gate/recovery/incident.ts';
import { firstPart, localTime, paint, visible } from './terminal.ts';

const HEADINGS: readonly (readonly [Topic, string])[] = [
  ['timeline', 'Timeline'],
  ['downloads', 'Downloaded and run'],
  ['hosts', 'Hosts contacted'],
  ['outside', 'Files changed outside the workspace'],
  ['persistence', 'Persistence'],
  ['processes', 'Processes'],
  ['credentials', 'Credentials to rotate'],
];
const BASIS = [
  '"seen" is a verdict, a process, a connection or a changed file that the gate observed.',
  '"inferred" is what a call that was not denied would do, going by its text. What programs did on their own is missing.',
];
const NOTHING = 'Nothing was found.';
const WIDTH = 300;

export function incidentAsText(incident: Incident): string[] {
  const row = ({ basis, time, call, text }: IncidentEntry): string =>
    `  ${[basis.padEnd('inferred'.length), time && localTime(time), call, firstPart(text, WIDTH)].filter(Boolean).join('  ')}`;
  return [
    paint('bold', `Session ${visible(incident.session)}`),
    summaryOf(incident, visible),
    ...BASIS,
    ...incident.gaps.map(visible),
    ...HEADINGS.flatMap(([topic, heading]) => {
      const rows = incident[topic].map(row);
      return ['', paint('bold', heading), ...(rows.length > 0 ? rows : [`  ${NOTHING}`])];
    }),
  ];
}

export function incidentAsMarkdown(incident: Incident): string[] {
  const item = ({ basis, time, call, text }: IncidentEntry): string =>
    `- ${[`**${basis}**`, time, call && `call ${code(call)}`].filter(Boolean).join(', ')}: ${code(text)}`;
  return [
    `# Session ${code(incident.session)}`,
    '',
    summaryOf(incident, code),
    ...BASIS,
    ...incident.gaps.map(code),
    ...HEADINGS.flatMap(([topic, heading]) => {
      const items = incident[topic].map(item);
      return ['', `## ${heading}`, '', ...(items.length > 0 ? items : [NOTHING])];
    }),
  ];
}

function summaryOf({ began, workspace, halted }: Incident, show: (text: string) => string): string {
  return `It began at ${began} in ${show(workspace)}, and is ${halted ? '' : 'not '}halted.`;
}

/** A code span, whose fence is longer than any run of backticks inside it. */
function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return `${fence} ${visible(text)} ${fence}`;
}
