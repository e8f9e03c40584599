import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';

/** In seconds. */
export interface Time {
  wall: number;
  cpu: number;
}

/** A Node process that is timed from its spawn. */
export class Timed {
  readonly #began = performance.now();
  readonly #child: ChildProcess;
  readonly #closed: Promise<unknown>;
  #output = '';
  #cpu = NaN;
  /** What `prints` last waited through. */
  printed = '';

  constructor(script: string, args: string[], cwd: string, env: NodeJS.ProcessEnv) {
    const execArgv = ['--import', new URL('./probe.js', import.meta.url).href];
    this.#child = fork(script, args, { cwd, env, execArgv, silent: true });
    this.#child.on('message', (seconds: number) => (this.#cpu = seconds));
    for (const stream of [this.#child.stdout!, this.#child.stderr!])
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.#output += text;
        this.#child.emit('output');
      });
    this.#closed = once(this.#child, 'close');
  }

  #time(): Time {
    return { wall: (performance.now() - this.#began) / 1000, cpu: this.#cpu };
  }

  #failure(): Error {
    return new Error(`${this.#child.spawnargs.join(' ')} did not do as expected:\n${this.#output.slice(-2000)}`);
  }

  async now(): Promise<Time> {
    this.#child.send('report');
    await once(this.#child, 'message');
    return this.#time();
  }

  /** When it next prints this. */
  async prints(expected: string): Promise<Time> {
    while (!this.#output.includes(expected)) {
      if (this.#child.exitCode !== null || this.#output.includes('Still serving')) throw this.#failure();
      await Promise.race([once(this.#child, 'output'), this.#closed]);
    }
    [this.printed, this.#output] = [this.#output, ''];
    return this.now();
  }

  async during(work: () => Promise<unknown>): Promise<Time> {
    const before = await this.now();
    await work();
    const after = await this.now();
    return { wall: after.wall - before.wall, cpu: after.cpu - before.cpu };
  }

  /** When it ends well, having printed this. */
  async ends(expected = ''): Promise<Time> {
    await this.#closed;
    if (this.#child.exitCode !== 0 || !this.#output.includes(expected)) throw this.#failure();
    return this.#time();
  }

  async stop(): Promise<void> {
    this.#child.kill();
    await this.#closed;
  }
}
