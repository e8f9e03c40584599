import { setImmediate as nextTurn } from 'node:timers/promises';

/** A promise that knows whether anything has waited for it. */
class Watched<T> extends Promise<T> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  observed = false;

  // oxlint-disable-next-line unicorn/no-thenable
  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.observed = true;
    return super.then(fulfilled, rejected);
  }

  static of<T>(promise: Promise<T>): Watched<T> {
    const watched = new Watched<T>((resolve, reject) => void promise.then(resolve, reject));
    watched.catch(() => {});
    watched.observed = false;
    return watched;
  }
}

/** The work that a method has begun, whether or not it waits for it. */
export class PendingWork {
  readonly #running = new Set<Promise<unknown>>();
  readonly #failures: { promise: Watched<unknown>; error: unknown }[] = [];
  /** Whether any work that stands alone has succeeded. */
  anySucceeded = false;

  /** Work that does not stand alone is part of other work, which answers for its outcome. */
  track<T>(work: Promise<T>, standsAlone: boolean): Promise<T> {
    const promise = Watched.of(work);
    const done: Promise<unknown> = work
      .then(
        () => (this.anySucceeded ||= standsAlone),
        (error: unknown) => standsAlone && this.#failures.push({ promise, error }),
      )
      .then(() => this.#running.delete(done));
    this.#running.add(done);
    return promise;
  }

  /**
   * Waits for what the method began and did not wait for, since Lambda would freeze it half done.
   * Gives the first failure that nothing waited for, which would otherwise pass for a success.
   */
  async settle(): Promise<{ error: unknown } | undefined> {
    while (this.#running.size > 0) await Promise.allSettled(this.#running).then(() => nextTurn());
    return this.#failures.find(({ promise }) => !promise.observed);
  }
}
