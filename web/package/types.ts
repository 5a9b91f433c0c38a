/** Bytes, or text that stands for its UTF-8. */
export type Data = Uint8Array | string;

export type Language = "hbase" | "cql" | "cli" | "sql";

/** What a read touched, as counted by the reader that decoded it. */
export interface Cost {
  files_read: number;
  blocks_read: number;
  bytes_read: number;
  bloom_skips: number;
  cells_examined: number;
  cells_returned: number;
  tombstones_read: number;
  families: { table: string; family: string; files_read: number; blocks_read: number; bytes_read: number }[];
}

/** The answer to one statement. */
export interface Reply {
  statement: string;
  ok: boolean;
  /** What the shell prints, errors included. */
  text: string;
  cost: Cost;
  notes: string[];
  error: { message: string; hint: string | null } | null;
  /** What `.export` or `COPY TO` made. Nothing is written to disk. */
  files: { name: string; bytes: Uint8Array }[];
}

export interface ExecuteOptions {
  /** The language to switch to first. It stays current afterwards, as after `.lang`. */
  language?: Language;
  /** The files that `.load` may read, by name. */
  files?: Record<string, Data>;
}

export interface Cell {
  family: string;
  qualifier: Uint8Array;
  /** Milliseconds since 1970, unless the writer chose otherwise. */
  timestamp: bigint;
  value: Uint8Array;
}

export interface Row {
  key: Uint8Array;
  /** By family, then by qualifier, then newest first. */
  cells: Cell[];
}

/** A whole family, or one column as its family and qualifier. */
export type Column = string | [family: string, qualifier: Data];

export interface GetOptions {
  /** Every column, if left out. */
  columns?: Column[];
  /** The most versions of each column. One, if left out. */
  versions?: number;
  /** A filter in HBase's filter language. */
  filter?: string;
}

/** The keys with a prefix, or else those from one key up to another that is left out. */
export type Keys = { prefix: Data; from?: never; to?: never } | { prefix?: never; from?: Data; to?: Data };

export type ScanOptions = GetOptions & Keys & { limit?: number; reversed?: boolean };

/** Every integer is a `bigint`, and every real a `number`. */
export type SqlValue = null | bigint | number | string | Uint8Array;

export interface Answer {
  columns: string[];
  rows: SqlValue[][];
  cost: Cost;
  notes: string[];
}

/** How a table's families were judged, and the SQL tables that they become. */
export interface Discovery {
  name: string;
  sampled_rows: number;
  sql_table: string;
  families: {
    name: string;
    kind: "static" | "dynamic" | "mixed";
    confident: boolean;
    reasons: string[];
    columns: { qualifier: string; name: string; type: string }[];
    child_table: string;
  }[];
}
