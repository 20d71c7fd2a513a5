/** A share of a total, with its 95% confidence interval. */
export interface Rate {
  readonly count: number;
  readonly share: number;
  readonly low: number;
  readonly high: number;
}

const Z = 1.959964;

/** Uses Wilson's interval, which stays honest for small totals and for shares near 0 or 1. */
export function rateOf(count: number, total: number): Rate {
  if (total === 0) return { count, share: 0, low: 0, high: 1 };
  const share = count / total;
  const scale = 1 + Z ** 2 / total;
  const centre = (share + Z ** 2 / (2 * total)) / scale;
  const margin = (Z / scale) * Math.sqrt((share * (1 - share)) / total + Z ** 2 / (4 * total ** 2));
  return { count, share, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}
