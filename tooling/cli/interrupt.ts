import { tell } from './output.ts';

const PATIENCE_MS = 2000;

export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    // Heard once, so that a second Ctrl+C ends the process at once.
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      setTimeout(tell, PATIENCE_MS, 'Waiting for work that is under way. Press Ctrl+C again to end it.').unref();
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
