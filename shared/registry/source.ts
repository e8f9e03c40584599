import { ProcgateError } from './errors.ts';
import type { Fault } from './faults.ts';
import type { Engine, Procedure } from './lock.ts';
import type { Tool } from './tool.ts';
import type { Cell, SqlValue, ValueType } from './value-type.ts';

/** Where tools come from. Every method throws a `CallFailure` when the database refuses or cannot be reached. */
export interface Source extends Administration {
  readonly engine: Engine;
  /** Proves that the database answers, and accepts the login. */
  connect(): Promise<void>;
  call(call: Call, sink: ResultSink): Promise<void>;
  /** The work makes its calls one at a time. They are saved if it returns, and rolled back if it throws. */
  transaction<T>(deadline: number, work: (call: Source['call']) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** What is done to a database before its tools are served. */
export interface Administration {
  /** Reads every signature, and runs no procedure. */
  scan(progress: (step: string) => void): Promise<Procedure[]>;
  /** The procedure's source, if this login may read it. */
  definitionOf(procedure: Procedure): Promise<string | undefined>;
  /** The checksum of each applied migration, by name. */
  appliedMigrations(): Promise<Map<string, string>>;
  /** Runs a migration and records it, in one transaction. */
  applyMigration(migration: Migration): Promise<void>;
  /** The SQL that gives a role what these tools need and no more, a statement or a comment for each line. */
  grants(request: GrantRequest): Promise<string[]>;
  /** Runs that SQL, and revokes every other right that the role has on an object. */
  replaceGrants(request: GrantRequest): Promise<void>;
  /** Creates another database on the same server, if it is missing, and closes it to other logins. */
  ensureDatabase(name: string): Promise<void>;
  /** Creates a login with access to this database, or sets its password. It refuses one that it did not create. */
  ensureLogin(login: Login): Promise<void>;
  changeOwnPassword(current: Login, password: string): Promise<void>;
}

export interface Login {
  user: string;
  password: string;
}

export interface Call {
  procedure: Procedure;
  /** One for each parameter; `undefined` leaves it out. */
  values: (SqlValue | undefined)[];
  /** In milliseconds since the epoch. It covers the wait for a connection too. */
  deadline: number;
  inTransaction?: boolean;
}

export interface GrantRequest {
  role: string;
  tools: Tool[];
}

export interface Migration {
  name: string;
  checksum: string;
  script: string;
}

export interface ResultColumn {
  name: string;
  /** Its cells are parsed JSON, so a string among them is a JSON string and not JSON text. */
  json?: boolean;
  describe: () => ValueType;
}

/** Takes a result as it streams in. Its methods never throw, and `row` keeps no hold on the array. */
export interface ResultSink {
  /** False while rows would be thrown away, so a source need not decode them. */
  readonly wantsRows: boolean;
  /** A value of more bytes than this on the wire may arrive as `OVERSIZED`. */
  readonly maxValueBytes: number;
  startSet(columns: ResultColumn[]): void;
  row(cells: readonly Cell[]): void;
  output(column: ResultColumn, cell: Cell): void;
  returned(code: number): void;
}

export type FailureReason =
  /** Nothing was sent. */
  | 'unreachable'
  | 'login'
  /** The procedure's own error, whose message is for the caller. */
  | 'raised'
  /** The database's error, whose message is for the log. */
  | 'system'
  | 'openTransaction'
  /** The call was sent, and its answer did not arrive. */
  | 'lost'
  | 'late';

export class CallFailure extends Error {
  override name = 'CallFailure';
  readonly reason: FailureReason;
  readonly fault: Fault | undefined;
  /** The transaction that the call was made in did not outlast it, so what it wrote after that may be saved. */
  endedTransaction = false;

  constructor(reason: FailureReason, message: string, details: { fault?: Fault; cause?: unknown } = {}) {
    super(message, { cause: details.cause });
    this.reason = reason;
    this.fault = details.fault;
  }
}

/** Whether the person running procgate can act on its message. Any other error is a bug. */
export function isExpected(error: unknown): boolean {
  return (
    error instanceof ProcgateError || error instanceof CallFailure || (error instanceof Error && 'syscall' in error)
  );
}

/**
 * The procedure succeeded, and its result cannot be sent. The message says why, for the caller, and a `cause` that is
 * text adds to it in the log.
 */
export class Undeliverable extends Error {
  override name = 'Undeliverable';
}

/** The same sink, with each result set's columns passed through a function first. */
export function withColumns(sink: ResultSink, change: (columns: ResultColumn[]) => ResultColumn[]): ResultSink {
  return {
    get wantsRows() {
      return sink.wantsRows;
    },
    maxValueBytes: sink.maxValueBytes,
    startSet: (columns) => sink.startSet(change(columns)),
    row: (cells) => sink.row(cells),
    output: (column, cell) => sink.output(column, cell),
    returned: (code) => sink.returned(code),
  };
}
