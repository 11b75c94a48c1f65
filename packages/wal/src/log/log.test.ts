import { CoppiceError, Span } from "@coppice/base";
import {
  Chance,
  type Durability,
  GroupCommit,
  LOG_FILE_NAMES,
  Log,
  readFully,
  SimulatedDisk,
  writeFully,
} from "@coppice/wal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const BLOCK = 4096;
const HEADER = 56;
/** Where the first frame is. */
const FRAMES = 2 * BLOCK;
const FIRST = LOG_FILE_NAMES[0]!;

function payloadOf(length: number): Span {
  const bytes = new Uint8Array(length);
  new Chance(length).fill(bytes);
  return Span.of(bytes);
}

function openLog(disk: SimulatedDisk, anchor: Uint8Array, durability: Durability = "full"): Log {
  return Log.open(disk, anchor, { runtime: disk.runtime, durability, retainBytes: 16 * BLOCK });
}

/** A log whose anchor is kept in memory, as if by a perfect superblock. */
class Fixture {
  log!: Log;

  constructor(
    readonly disk: SimulatedDisk,
    public anchor: Uint8Array,
  ) {}

  static async with(lengths: number[], durability?: Durability): Promise<Fixture> {
    const disk = new SimulatedDisk(1);
    const fixture = new Fixture(disk, await Log.create(disk, disk.runtime));
    await disk.sync();
    await fixture.start(durability);
    await fixture.append(...lengths);
    return fixture;
  }

  async start(durability?: Durability): Promise<void> {
    this.log = openLog(this.disk, this.anchor, durability);
    await this.checkpoint();
  }

  checkpoint(kind?: "erase" | "close"): Promise<void> {
    return this.log.checkpoint(async (anchor) => {
      this.anchor = anchor;
    }, kind);
  }

  async append(...lengths: number[]): Promise<void> {
    for (const length of lengths) await this.log.append(payloadOf(length));
  }

  /** The lengths of the groups that a recovery finds. Each must be exact. */
  recover(disk = this.disk.crash("kill")): number[] {
    return Array.from(openLog(disk, this.anchor).replay(), (payload) => {
      expect(Buffer.compare(payload.subarray(), payloadOf(payload.length).bytes)).toBe(0);
      return payload.length;
    });
  }
}

function flip(disk: SimulatedDisk, position: number, mask = 1): void {
  const file = disk.open(FIRST);
  const byte = new Uint8Array(1);
  readFully(file, byte, position);
  writeFully(file, Uint8Array.of(byte[0]! ^ mask), position);
}

const coded = (code: string) => expect.objectContaining({ code });

describe("replay", () => {
  test("groups on both sides of a block and of a frame survive a power cut", async () => {
    const lengths = [
      1,
      BLOCK - HEADER,
      BLOCK - HEADER + 1,
      64 * BLOCK - HEADER,
      64 * BLOCK - HEADER + 1,
      1_200_000,
    ];
    const fixture = await Fixture.with(lengths);
    expect(fixture.recover(fixture.disk.crash("power"))).toEqual(lengths);
  });

  test("a recycled file's old frames stay dead", async () => {
    const fixture = await Fixture.with([1, 2, 3]);
    await fixture.checkpoint();
    await fixture.checkpoint();
    await fixture.append(4);
    expect(fixture.recover()).toEqual([4]);
  });

  test("commits go on during a checkpoint, and through one that fails", async () => {
    const fixture = await Fixture.with([1, 2]);
    const failing = fixture.log.checkpoint(async () => {
      await fixture.append(3);
      throw new Error("no room");
    });
    await expect(failing).rejects.toThrow("no room");
    await fixture.append(4);
    expect(fixture.recover()).toEqual([1, 2, 3, 4]);
    await fixture.checkpoint();
    await fixture.append(5);
    expect(fixture.recover()).toEqual([5]);
  });

  test("a whole frame behind a torn one is dropped, and does not return after a second crash", async () => {
    const fixture = await Fixture.with([], "process");
    for (const length of [1, 2, 3]) fixture.log.append(payloadOf(length));
    const next = new Fixture(fixture.disk.crash("kill"), fixture.anchor);
    flip(next.disk, FRAMES + BLOCK + HEADER);
    expect(next.recover()).toEqual([1]);
    await next.start();
    await next.append(7, 8);
    expect(next.recover()).toEqual([7, 8]);
  });
});

describe("damage", () => {
  test("the last group passes for a torn tail until the marker vouches for it", async () => {
    const fixture = await Fixture.with([10, 20]);
    flip(fixture.disk, FRAMES + BLOCK + HEADER);
    expect(fixture.recover()).toEqual([10]);
    fixture.log.rest();
    expect(() => fixture.recover()).toThrow(coded("CORRUPT"));
  });

  test("every byte of every acknowledged frame is guarded", async () => {
    const fixture = await Fixture.with([10, 20]);
    fixture.log.rest();
    for (const [start, length] of [
      [FRAMES, 10],
      [FRAMES + BLOCK, 20],
    ] as const) {
      for (let position = start; position < start + HEADER + length; position++) {
        const disk = fixture.disk.crash("kill");
        flip(disk, position, 1 << (position % 8));
        expect(() => fixture.recover(disk)).toThrow(coded("CORRUPT"));
      }
    }
  });

  test("an anchor from an earlier checkpoint is not taken for the present", async () => {
    const fixture = await Fixture.with([1]);
    const stale = fixture.anchor;
    await fixture.checkpoint();
    await fixture.checkpoint();
    await fixture.append(2, 3);
    expect(() => openLog(fixture.disk.crash("kill"), stale)).toThrow(coded("CORRUPT"));
  });

  test.each([
    ["many small groups", Array(40).fill(100)],
    ["groups that each outgrow the file", [14_000, 17_000, 20_000, 90_000, 300_000, 200]],
    ["one group that outgrows it, and a pause", [100_000]],
  ])("a cut anywhere in the frames is noticed: %s", async (_, lengths) => {
    const fixture = await Fixture.with(lengths);
    if (lengths.length === 1) fixture.log.rest();
    for (let size = 0; size < FRAMES + fixture.log.backlogBytes; size += BLOCK / 2) {
      const disk = fixture.disk.crash("kill");
      disk.open(FIRST).truncate(size);
      expect(() => fixture.recover(disk), `cut to ${size}`).toThrow(coded("CORRUPT"));
    }
  });

  test("junk, zeros and misplaced frames give CORRUPT or every group", async () => {
    const lengths = [10, 5000, 1, 300_000, 9000];
    const fixture = await Fixture.with(lengths);
    fixture.log.rest();
    const position = fc.tuple(fc.nat(84), fc.oneof(fc.constant(0), fc.nat(HEADER), fc.nat(BLOCK)));
    const patch = fc.oneof(fc.uint8Array({ minLength: 1 }), fc.constant(new Uint8Array(512)), fc.nat(84));
    const property = fc.property(position, patch, ([block, offset], patch) => {
      const disk = fixture.disk.crash("kill");
      const bytes = typeof patch === "number" ? new Uint8Array(BLOCK - offset) : patch;
      if (typeof patch === "number") readFully(disk.open(FIRST), bytes, patch * BLOCK);
      writeFully(disk.open(FIRST), bytes, block * BLOCK + offset);
      try {
        expect(fixture.recover(disk)).toEqual(lengths);
      } catch (error) {
        if (!(error instanceof CoppiceError && error.code === "CORRUPT")) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("space", () => {
  test("a full disk refuses a group whole, and takes it once there is room", async () => {
    const fixture = await Fixture.with([1]);
    fixture.disk.capacityBytes = fixture.disk.usedBytes + 1000;
    await expect(fixture.append(100_000)).rejects.toEqual(coded("IO"));
    await fixture.append(2);
    fixture.disk.capacityBytes = Number.POSITIVE_INFINITY;
    await fixture.append(100_000);
    expect(fixture.recover(fixture.disk.crash("power"))).toEqual([1, 2, 100_000]);
  });

  test("a huge group's space is given back, and a closed log has no frames", async () => {
    const fixture = await Fixture.with([2_000_000]);
    await fixture.checkpoint();
    expect(fixture.log.fileBytes).toBe((16 + 8) * BLOCK);
    await fixture.checkpoint("close");
    expect(fixture.log.fileBytes).toBe(2 * FRAMES);
    expect(fixture.recover(fixture.disk.crash("power"))).toEqual([]);
  });

  test("erasing leaves none of a group's bytes", async () => {
    const fixture = await Fixture.with([100, 100_000]);
    await fixture.checkpoint("erase");
    const file = fixture.disk.crash("power").open(FIRST);
    const rest = new Uint8Array(file.size() - FRAMES);
    readFully(file, rest, FRAMES);
    expect(rest.some((byte) => byte !== 0)).toBe(false);
  });
});

test.each(["write", "sync"])("a failed %s stops the log for good, though the disk heals", async (kind) => {
  const fixture = await Fixture.with([1]);
  fixture.disk.intercept = (call) => (call.kind === kind ? "fail" : undefined);
  await expect(fixture.append(2)).rejects.toEqual(coded("OUTCOME_UNKNOWN"));
  fixture.disk.intercept = () => expect.unreachable("the failed log touched the disk");
  await expect(fixture.append(3)).rejects.toEqual(coded("IO"));
  await expect(fixture.checkpoint("close")).rejects.toEqual(coded("IO"));
  fixture.log.rest();
  await fixture.log.close();
});

test("64 committers share each sync", async () => {
  const { log, disk } = await Fixture.with([]);
  let syncCount = 0;
  disk.intercept = ({ kind }) => void (kind === "sync" && syncCount++);
  const open: (() => void)[] = [];
  let sealed: (() => void)[] = [];
  const group = new GroupCommit(log, disk.runtime, {
    commit() {
      sealed = open.splice(0);
      return log.append(payloadOf(sealed.length));
    },
    settle() {
      for (const acknowledge of sealed) acknowledge();
    },
  });
  const committer = async () => {
    for (let i = 0; i < 10; i++) {
      await new Promise<void>((acknowledge) => {
        open.push(acknowledge);
        group.request();
      });
    }
  };
  await Promise.all(Array.from({ length: 64 }, committer));
  await group.idle();
  expect(syncCount).toBe(10);
});
