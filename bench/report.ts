import type { Round } from './measure.ts';

function quantile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))]!;
}

export const median = (samples: number[]): number => quantile(samples, 0.5);

function figure(value: number): string {
  return value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);
}

/** The median, and the range. */
export function spread(samples: number[]): string {
  return `${figure(median(samples))} (${figure(Math.min(...samples))}–${figure(Math.max(...samples))})`;
}

/** How many times as much the first is as the second, round by round. */
export function ratio(theirs: { cpuMs: number }[], ours: { cpuMs: number }[]): string {
  return spread(theirs.map(({ cpuMs }, index) => cpuMs / ours[index]!.cpuMs));
}

export const FIGURES = ['CPU, ms', 'median, ms', 'p99, ms', 'peak, MB'];

export function figuresOf(rounds: Round[]): string[] {
  return [
    rounds.map(({ cpuMs }) => cpuMs),
    rounds.map(({ latencies }) => median(latencies)),
    rounds.map(({ latencies }) => quantile(latencies, 0.99)),
    rounds.map(({ peakMb }) => peakMb),
  ].map(spread);
}

/** As Markdown. */
export function printTable(title: string, head: string[], rows: string[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`.replaceAll('  ', ' '));
  console.log(`### ${title}\n\n${lines.join('\n')}\n`);
}
