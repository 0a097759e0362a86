// What the site keeps in a reader's browser, and what it sends to Python.

/** docs/site.md describes this format. To change it, raise the version and convert the old one. */
interface Memory {
  version: 1;
  /** Where the reader last was. */
  place?: { chapter: string; section: string; title: string };
  /** By chapter, and then by the id of an element of its page. */
  chapters: Record<string, Record<string, Work>>;
}

interface Work {
  done?: boolean;
  /** Of a form: each field's text, or whether it is ticked; and whether it was then marked. */
  fields?: (string | boolean)[];
  marked?: boolean;
  /** Of a cell: its code, what it last printed, and whether the code has changed since. */
  code?: string;
  output?: string;
  stale?: boolean;
  /** Of an explorer: where its controls are, and a description of those controls. */
  values?: Values;
  controls?: string;
}

/** `Piece` in python/runner.py. */
interface Piece {
  given: string;
  code: string;
  place: string;
}

/** A message from python/worker.js. A run ends with an `error`, which may be empty, or a `failure`. */
interface News {
  loaded?: number;
  total?: number;
  running?: true;
  printed?: string;
  uses?: string;
  error?: string;
  failure?: string;
}
