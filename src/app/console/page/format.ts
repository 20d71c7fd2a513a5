const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export function compact(amount: number): string {
  return COMPACT.format(amount);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${compact(ms)} ms` : `${compact(ms / 1000)} s`;
}

export function moment(time: number | string): string {
  return MOMENT.format(new Date(time).getTime() || 0);
}

export function clock(time: number): string {
  return CLOCK.format(time);
}

export function day(time: number): string {
  return DAY.format(time);
}

export function isSameDay(a: number, b: number): boolean {
  return new Date(a).toDateString() === new Date(b).toDateString();
}

/** The time of day if it is today, or else the day. */
export function shortMoment(time: number): string {
  return isSameDay(time, Date.now()) ? clock(time) : day(time);
}

/** A session is known by the name of its project. */
export function projectName(workspace = ''): string {
  return workspace.split('/').findLast(Boolean) ?? 'No project';
}
