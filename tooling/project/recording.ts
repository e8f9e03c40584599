import { FOR_JSON, isErrorMessage } from '../../shared/registry/column-names.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import { parseLock, type Lock, type Procedure } from '../../shared/registry/lock.ts';
import { qualifiedName } from '../../shared/registry/qualified-name.ts';
import { withColumns, type ResultColumn, type Source } from '../../shared/registry/source.ts';
import type { Tool } from '../../shared/registry/tool.ts';

/** Undefined for a tool whose shape a call can record. */
export function whyNoRecording({ definition, procedure, output }: Tool): string | undefined {
  if (procedure.kind === 'method') return `The return type of ${qualifiedName(procedure)} is its shape.`;
  if (output.mode !== 'rows') return `${definition.name} has "output: ${output.mode}", and only rows have a shape.`;
  return procedure.columns && !procedure.recorded
    ? `The server describes the result of ${qualifiedName(procedure)} already.`
    : undefined;
}

/** Records the shape of a procedure's first result set from one call, where the server cannot describe it. */
export class ShapeRecorder {
  readonly #procedure: Procedure;
  #first: ResultColumn[] | undefined;

  constructor({ procedure }: Tool) {
    this.#procedure = procedure;
  }

  #with(lock: Lock, shape: Pick<Procedure, 'columns' | 'recorded'>): Lock {
    const name = qualifiedName(this.#procedure);
    const procedures = lock.procedures.map((procedure) =>
      qualifiedName(procedure) === name ? { ...procedure, ...shape } : procedure,
    );
    return parseLock({ ...lock, procedures });
  }

  /** What the call is compiled from, so that an earlier recording cannot refuse the new shape. */
  withoutShape(lock: Lock): Lock {
    return this.#with(lock, { columns: undefined, recorded: undefined });
  }

  watch<Calling extends Pick<Source, 'call'>>(source: Calling): Calling {
    const note = (columns: ResultColumn[]): ResultColumn[] => {
      this.#first ??= columns;
      return columns;
    };
    const call: Source['call'] = (request, sink) => source.call(request, withColumns(sink, note));
    return { ...source, call };
  }

  get sawResultSet(): boolean {
    return Boolean(this.#first?.length);
  }

  /** After a call that succeeded. */
  withShape(lock: Lock): Lock {
    if (!this.sawResultSet && this.#procedure.columns?.length)
      throw new ProcgateError('The call ran, and returned no result set. The earlier recording was kept.');
    const columns = (this.#first ?? []).map(({ name, describe }) => ({ name, type: describe() }));
    const only = columns.length === 1 ? columns[0]!.name : '';
    if (isErrorMessage(only) || only.toLowerCase() === FOR_JSON) {
      throw new ProcgateError(
        `The first result set was ${isErrorMessage(only) ? 'an ErrorMessage' : 'a FOR JSON document'}, which is no shape. Nothing was recorded.`,
      );
    }
    return this.#with(lock, { columns, recorded: true });
  }
}
