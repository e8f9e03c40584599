export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    // Heard once, so that a second Ctrl+C ends the process at once.
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
