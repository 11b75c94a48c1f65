import type { Runtime } from "@coppice/base";
import { GroupCommit, type GroupSource } from "@coppice/wal";
import type { Operations } from "../engine.js";
import { PAGE_BYTES } from "../page/layout.js";
import { replayOperations } from "../tree/operations.js";
import { PublishedTree } from "../tree/published.js";
import { expireLeases } from "../tree/snapshots.js";
import type { Transaction } from "../tree/transaction.js";
import type { TreeWriter } from "../tree/writer.js";
import type { Checkpointer, Files } from "./checkpointer.js";

// A group takes no more callbacks past any of these, so that one turn of the event loop stays short.
const GROUP_TRANSACTIONS = 1024;
const GROUP_OPERATIONS = 1024;
const GROUP_BYTES = 2 ** 20;

/** Old iterators are looked at each time that this many more pages are in use. */
const LEASE_REVIEW_PAGES = 128;

/**
 * Takes transactions from their queue to their readers. A group's callbacks run, are sealed and reach the
 * log in one tick, so between ticks the writer's tree is always the last group appended.
 */
export class Committer implements GroupSource {
  readonly published: PublishedTree;
  /** The log's number for the published group. */
  sequence: number;
  readonly listeners: ((operations: Operations) => void)[] = [];
  private readonly groupCommit: GroupCommit;
  private queue: Transaction[] = [];
  /** The transactions before this index have left the queue. */
  private queueStart = 0;
  private group: Transaction[] = [];
  /** Settles when the checkpoint that holds the queue back has ended. */
  private waiting: Promise<void> | undefined = undefined;
  private reviewedPageCount = 0;

  constructor(
    private readonly writer: TreeWriter,
    private readonly files: Files,
    private readonly checkpointer: Checkpointer,
    runtime: Runtime,
  ) {
    this.published = new PublishedTree(writer.store);
    this.sequence = files.log.sequence;
    this.groupCommit = new GroupCommit(files.log, runtime, this);
  }

  submit<T>(transaction: Transaction<T>): Promise<T> {
    this.queue.push(transaction as Transaction);
    if (!this.waiting) this.groupCommit.request();
    return transaction.promise;
  }

  /** Resolves once every transaction submitted has settled. */
  async drain(): Promise<void> {
    do {
      await this.waiting;
      await this.groupCommit.idle();
    } while (this.waiting);
  }

  commit(): Promise<void> | undefined {
    const { writer, checkpointer } = this;
    if (!this.mayRun()) return undefined;
    writer.beginGroup();
    do {
      const transaction = this.queue[this.queueStart++]!;
      this.group.push(transaction);
      transaction.run(writer);
    } while (this.groupTakesNext());
    this.trimQueue();

    const fault = writer.fault ?? this.files.pages.failure;
    if (fault) throw fault;
    if (writer.root !== this.published.version.root) writer.seal();
    checkpointer.operationCount += writer.operationCount;
    const { operations } = writer;
    if (operations.length === 0) return undefined;
    return checkpointer.beatsLog(operations.length)
      ? checkpointer.commit()
      : this.files.log.append(operations);
  }

  settle(error?: unknown): void {
    const { group, files } = this;
    if (group.length === 0) return;
    this.group = [];
    if (files.log.failure) files.pages.fail(files.log.failure.cause);
    if (error === undefined) this.publish();
    else if (!files.pages.failure) this.abandon();
    for (const transaction of group) transaction.settle(error);
    if (this.queue.length > 0) this.groupCommit.request();
  }

  private mayRun(): boolean {
    const { log, pages } = this.files;
    if (log.failure) pages.fail(log.failure.cause);
    if (pages.failure) this.refuseQueue(pages.failure);
    if (this.waiting || this.queue.length === 0) return false;
    this.waiting = this.checkpointer
      .holdBack()
      ?.catch((error) => this.refuseQueue(error))
      .then(() => {
        this.waiting = undefined;
        this.groupCommit.request();
      });
    return !this.waiting;
  }

  private groupTakesNext(): boolean {
    const { group, writer } = this;
    const next = this.queue[this.queueStart];
    if (next === undefined || next.isUpkeep || group[0]!.isUpkeep || writer.fault) return false;
    return (
      group.length < GROUP_TRANSACTIONS &&
      writer.operationCount < GROUP_OPERATIONS &&
      writer.mark() < GROUP_BYTES
    );
  }

  /** Drops what has left the queue once that is half of it, so that a long queue drains in linear time. */
  private trimQueue(): void {
    if (this.queueStart * 2 < this.queue.length) return;
    this.queue = this.queue.slice(this.queueStart);
    this.queueStart = 0;
  }

  private refuseQueue(error: unknown): void {
    for (const transaction of this.queue.slice(this.queueStart)) transaction.settle(error);
    this.queue = [];
    this.queueStart = 0;
  }

  private abandon(): void {
    const { writer, files } = this;
    writer.abandonGroup();
    try {
      // The group's pages may have taken the last of the disk, which the log needs for smaller groups.
      files.pages.truncate(writer.store.space.endPage * PAGE_BYTES);
    } catch {
      // They are free pages all the same, and `compact` or `close` cuts them off.
    }
  }

  private publish(): void {
    const { store, operations } = this.writer;
    if (store.newest === this.published.version) return;
    this.published.advance();
    this.sequence = this.files.log.sequence;
    if (operations.length > 0) {
      for (const listener of this.listeners)
        listener((visitor) => void replayOperations(operations, visitor));
    }

    if (store.space.usedCount >= this.reviewedPageCount + LEASE_REVIEW_PAGES) {
      expireLeases(store, this.published.version);
      this.reviewedPageCount = store.space.usedCount;
    }
    this.reviewedPageCount = Math.min(this.reviewedPageCount, store.space.usedCount);
    this.checkpointer.consider();
  }
}
