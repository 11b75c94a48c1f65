import { check, mix, scaled } from "../../harness/index.js";
import type { Note } from "../schema.gen.js";

export interface Shape {
  count: number;
  tenantCount: number;
  keys: "random" | "ascending" | "long" | "compound";
  content: "flat" | "nested" | "large" | "non-ascii";
  /** "derived" is a count, a sum, a maximum and a change feed, which SQLite keeps by triggers. */
  indexes: "five" | "none" | "derived";
  types: "generated" | "parsed";
}

const USUAL: Shape = {
  count: 300_000,
  tenantCount: 1000,
  keys: "random",
  content: "flat",
  indexes: "five",
  types: "generated",
};

export const TEN_MILLION = { count: 10_000_000, tenantCount: 1, keys: "ascending", indexes: "none" } as const;

export const PAGE_SIZE = 20;
const AUTHOR_COUNT = 50;
export const STARS_LIMIT = 1000;
const NOTES_PER_FOLDER = 30;
const BODY_COUNT = 256;
const LARGE_BODY_BYTES = 100_000;
const LONG_KEY_PREFIX = "organisations/engineering/projects/storage/documents/".repeat(4);
const WORDS = {
  ascii: "the of a tenant keeps every note in order and finds it again by folder or author".split(" "),
  other: "заметка über 記録 σημείωση 색인 résumé 🌳 ملاحظة größe पुस्तक".split(" "),
};

/** A data set of notes. Note `index` is a function of it, so that every result can be checked. */
export class Notes {
  readonly shape: Shape;
  readonly count: number;
  readonly tenantCount: number;
  /** In each tenant. */
  readonly folderCount: number;
  readonly notesPerCommit: number;
  private bodies?: string[];

  constructor(shape: Partial<Shape> = {}) {
    this.shape = { ...USUAL, ...shape };
    this.tenantCount = scaled(this.shape.tenantCount);
    this.count = Math.max(this.tenantCount, scaled(this.shape.count));
    this.folderCount = Math.max(1, Math.floor(this.count / this.tenantCount / NOTES_PER_FOLDER));
    this.notesPerCommit = this.shape.content === "large" ? 10 : 1000;
  }

  get name(): string {
    const { keys, content, indexes } = this.shape;
    return ["notes", this.count, this.tenantCount, keys, content, indexes].join("-");
  }

  /** The indexes of all the notes, a commit's worth at a time. */
  *batches(): Iterable<number[]> {
    for (let first = 0; first < this.count; first += this.notesPerCommit) {
      yield Array.from({ length: Math.min(this.notesPerCommit, this.count - first) }, (_, n) => first + n);
    }
  }

  /** Notes are dealt to the tenants in turn, and within a tenant to its folders. */
  tenantOf(index: number): string {
    return `tenant-${index % this.tenantCount}`;
  }

  folderOf(index: number): string {
    return `folder-${Math.floor(index / this.tenantCount) % this.folderCount}`;
  }

  /** How many notes share the tenant of note `index`. */
  tenantSize(index: number): number {
    return Math.ceil((this.count - (index % this.tenantCount)) / this.tenantCount);
  }

  /** How many notes share the folder of note `index`. */
  folderSize(index: number): number {
    const stride = this.tenantCount * this.folderCount;
    return Math.ceil((this.count - (index % stride)) / stride);
  }

  idOf(index: number): string {
    if (this.shape.keys === "ascending") return `n${100_000_000 + index}`;
    // One to one, and within V8's small integers, which it prints fastest.
    const id = `n${Math.imul(index, 0x2545f491) & (2 ** 30 - 1)}`;
    return this.shape.keys === "long" ? LONG_KEY_PREFIX + id : id;
  }

  slugOf(index: number): string {
    return `${this.shape.content === "non-ascii" ? "заметка" : "slug"}-${mix(index)}`;
  }

  starsOf(index: number, revision = 0): number {
    return mix(index + revision * this.count) % STARS_LIMIT;
  }

  noteAt(index: number, revision = 0): Note {
    this.bodies ??= Array.from({ length: BODY_COUNT }, (_, seed) => bodyOf(this.shape.content, seed));
    const noise = mix(~index);
    const note = {
      id: this.idOf(index),
      slug: this.slugOf(index),
      folder: this.folderOf(index),
      author: `author-${noise % AUTHOR_COUNT}`,
      body: this.bodies[(noise + revision) % BODY_COUNT]!,
      stars: this.starsOf(index, revision),
      views: noise >>> 12,
      serial: index,
    };
    return this.shape.content === "nested" ? Object.assign(note, { details: detailsOf(noise) }) : note;
  }

  checkNote(index: number, note: Note | undefined): void {
    check(note?.serial === index && note.body.length > 0, "note");
  }

  /** The first page of the folder of note `index`, by falling stars. */
  checkPage(index: number, page: readonly Note[]): void {
    const stride = this.tenantCount * this.folderCount;
    check(page.length === Math.min(PAGE_SIZE, this.folderSize(index)), "page length");
    let limit = STARS_LIMIT;
    for (const { serial, stars } of page) {
      check(serial % stride === index % stride && stars <= limit, "page");
      limit = stars;
    }
  }
}

/** With the other fields, a note holds 100 to 300 bytes. */
function bodyOf(content: Shape["content"], seed: number): string {
  const vocabulary = content === "non-ascii" ? WORDS.other : WORDS.ascii;
  const bodyBytes = content === "large" ? LARGE_BODY_BYTES : 40 + (mix(seed) % 190);
  const words: string[] = [];
  for (let bytes = 0; bytes < bodyBytes; bytes += Buffer.byteLength(words.at(-1)!) + 1) {
    words.push(vocabulary[mix(seed * LARGE_BODY_BYTES + bytes) % vocabulary.length]!);
  }
  return words.join(" ");
}

function detailsOf(noise: number) {
  return {
    tags: [`tag-${noise % 7}`, `tag-${7 + (noise % 11)}`],
    comments: [1, 2, 3].map((n) => ({ author: `author-${n}`, weight: (noise % 100) / n, hidden: n === 2 })),
    labels: { colour: "green", state: "draft" },
  };
}
