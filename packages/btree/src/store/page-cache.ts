import { ByteWriter, Span } from "@coppice/base";
import { PAGE_BYTES } from "../page/layout.js";
import { FROZEN, NO_PAGE, Page } from "../page/page.js";
import { Shadow, type ShadowKeeper } from "../page/shadow.js";

/** The arena doubles from the smallest chunk, so a small database stays small. */
const MIN_CHUNK_PAGES = 4;
const MAX_CHUNK_PAGES = 2048;
const ABSENT = 0;

/**
 * The resident pages. Taking a frame never evicts: the store trims the cache between operations, so an
 * operation may hold pages without pinning them, and the limit is passed by a few pages at most.
 */
export class PageCache implements ShadowKeeper {
  residentCount = 0;
  readonly frames: Page[] = [];
  readonly journal = new ByteWriter();
  /** By page number: its frame plus one; or, negated, that of the frame whose shadow it is. */
  private frameOf = new Int32Array(0);
  private vacant: Page[] = [];
  /** The frames that have been given a shadow since the journal was last emptied. */
  private shadowed: Page[] = [];
  private hand = 0;

  constructor(readonly capacityPages: number) {}

  get(number: number): Page | undefined {
    const entry = this.entryOf(number);
    if (entry > 0) return this.frames[entry - 1];
    return entry === ABSENT ? undefined : this.frames[-entry - 1]!.shadow!.materialize();
  }

  /** A frame for page `number`, still holding whatever it held before. */
  admit(number: number): Page {
    if (this.vacant.length === 0) this.addChunk();
    this.residentCount++;
    return this.assign(this.vacant.pop()!, number);
  }

  /** Hands a frame and its bytes to page `number`. The page that was there remains: in the file, or as a shadow. */
  renumber(page: Page, number: number): void {
    page.shadow?.materialize();
    this.frameOf[page.number] = page.dirty ? -(page.frame + 1) : ABSENT;
    if (page.dirty) {
      page.shadow = new Shadow(page.number, page, this);
      this.shadowed.push(page);
    }
    this.assign(page, number);
  }

  /** Forgets page `number`, in whatever form it is here. */
  drop(number: number): void {
    const entry = this.entryOf(number);
    if (entry === ABSENT) return;
    const page = this.frames[Math.abs(entry) - 1]!;
    this.frameOf[number] = ABSENT;
    if (entry < 0) {
      page.shadow = undefined;
      return;
    }
    page.shadow?.materialize();
    page.number = NO_PAGE;
    page.isPublished = false;
    page.epoch = FROZEN;
    page.dirty = false;
    this.vacant.push(page);
    this.residentCount--;
  }

  /** Notes that page `number` has left the published tree. */
  unpublish(number: number): void {
    const entry = this.entryOf(number);
    if (entry > 0) this.frames[entry - 1]!.isPublished = false;
  }

  materialize(shadow: Shadow): Page {
    const page = this.admit(shadow.number);
    page.dirty = true;
    shadow.restore(page);
    shadow.page.shadow = undefined;
    return page;
  }

  /** Gives one more shadow a frame. Once none is left, it empties the journal and returns false. */
  materializeNext(): boolean {
    const page = this.shadowed.pop();
    if (page) page.shadow?.materialize();
    else this.journal.recycle();
    return page !== undefined;
  }

  /** The next page that the clock finds unused since it last passed. */
  victim(): Page {
    for (;;) {
      this.hand = (this.hand + 1) % this.frames.length;
      const page = this.frames[this.hand]!;
      if (page.number !== NO_PAGE && !page.recent) return page;
      page.recent = false;
    }
  }

  /** Lets go of the arena. */
  clear(): void {
    this.frames.length = 0;
    this.vacant = [];
    this.shadowed = [];
    this.frameOf = new Int32Array(0);
    this.residentCount = 0;
  }

  private entryOf(number: number): number {
    return number < this.frameOf.length ? this.frameOf[number]! : ABSENT;
  }

  private assign(page: Page, number: number): Page {
    if (number >= this.frameOf.length) {
      const { frameOf } = this;
      this.frameOf = new Int32Array(Math.ceil((number + 1) * 1.5));
      this.frameOf.set(frameOf);
    }
    page.number = number;
    page.isPublished = false;
    page.recent = true;
    this.frameOf[number] = page.frame + 1;
    return page;
  }

  private addChunk(): void {
    const first = this.frames.length;
    const pageCount = Math.max(MIN_CHUNK_PAGES, Math.min(first, MAX_CHUNK_PAGES, this.capacityPages - first));
    const memory = Span.of(new Uint8Array(pageCount * PAGE_BYTES));
    for (let i = 0; i < pageCount; i++) this.frames.push(new Page(first + i, memory, i * PAGE_BYTES));
    this.vacant = this.frames.slice(first).reverse();
  }
}
