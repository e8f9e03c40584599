/** Keeps standard output for the protocol: whatever else is printed there goes to standard error. */
export function reserveStandardOutput(onClosed: () => void): (line: string) => Promise<void> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  // A client that has gone must not end the process in the middle of a call.
  stdout.removeAllListeners('error').on('error', onClosed);
  stderr.on('error', () => {});
  return (line) => new Promise((resolve) => write(`${line}\n`, () => resolve()));
}
