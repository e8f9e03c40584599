// Loaded into each measured process, to report its CPU time when asked and as it ends.

function report(): void {
  const { user, system } = process.cpuUsage();
  process.send?.((user + system) / 1e6);
}

process.on('message', report).on('exit', report);
process.channel?.unref();
