/** Takes one structured entry, which has at least a `type`, and writes it as one line. */
export type Log = (entry: Record<string, unknown>) => void;

export function jsonLog(stream: { write(line: string): unknown }): Log {
  return (entry) => stream.write(`{"time":"${new Date().toISOString()}",${JSON.stringify(entry).slice(1)}\n`);
}
