import { procedureFinder } from '../../shared/registry/compile/find.ts';
import { findDrift, type Drift } from '../../shared/registry/drift/index.ts';
import { groupBy } from '../../shared/registry/group-by.ts';
import { routinesOf, type Lock } from '../../shared/registry/lock.ts';
import { EditConflict } from '../project/edit/save.ts';
import { adoptScan } from '../project/locking.ts';
import { forComparison, scanDatabase } from '../project/scanning.ts';
import { diffOf, type DiffLine } from './diff.ts';
import { signatureText } from './signature.ts';
import type { Workspace } from './workspace.ts';

export interface Drifted {
  procedure: string;
  changes: Drift[];
  diff: DiffLine[];
}

export interface Comparison {
  scannedAt: number;
  /** Those that break or widen a tool come first. */
  drifted: Drifted[];
}

interface Scan {
  at: number;
  /** A scan that is older than the lock says nothing of it. */
  against: Lock;
  ofDatabase: Lock;
}

function weight({ changes }: Drifted): number {
  return changes.some(({ breaks }) => breaks.length > 0) ? 2 : Number(changes.some(({ widens }) => widens.length > 0));
}

/** Compares the database with the lock. The scan is kept, so that what is written is what was shown. */
export class Comparisons {
  readonly #workspace: Workspace;
  #scan: Scan | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  async compare(again: boolean): Promise<Comparison> {
    const { project } = this.#workspace;
    const { file, lock, findRoutine } = this.#workspace.read();
    if (again || this.#scan?.against !== lock)
      this.#scan = { ofDatabase: await scanDatabase(project, lock, () => {}), at: Date.now(), against: lock };
    const scanned = forComparison(project, file, lock, this.#scan.ofDatabase);
    const findScanned = procedureFinder(routinesOf(scanned));
    const drifted = [...groupBy(findDrift(file.config, lock, scanned), ({ procedure }) => procedure)].map(
      ([procedure, changes]) => ({
        procedure,
        changes,
        diff: diffOf(signatureText(findRoutine(procedure)), signatureText(findScanned(procedure))),
      }),
    );
    return { scannedAt: this.#scan.at, drifted: drifted.toSorted((a, b) => weight(b) - weight(a)) };
  }

  async adopt(scannedAt: number): Promise<void> {
    const { file, lock } = this.#workspace.read();
    if (this.#scan?.at !== scannedAt || this.#scan.against !== lock)
      throw new EditConflict('The lock or the scan has changed since this was shown, so nothing was written. Rescan.');
    adoptScan(this.#workspace.project, this.#scan.ofDatabase, { file, previous: lock });
    this.#scan.against = this.#workspace.read().lock;
    await this.#workspace.announce();
  }
}
