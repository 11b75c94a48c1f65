import { openKv } from "coppice/btree";
import { SimulatedDisk } from "coppice/wal";
import { expect, test } from "vitest";

const coded = (code: string) => expect.objectContaining({ code });
const text = (bytes: Uint8Array | undefined) => bytes && new TextDecoder().decode(bytes);

/** The disks that a kill, and several different power cuts, would leave at each call of `action`. */
async function crashesDuring(disk: SimulatedDisk, action: () => Promise<unknown>): Promise<SimulatedDisk[]> {
  const wrecks: SimulatedDisk[] = [];
  disk.intercept = () => void wrecks.push(disk.crash("kill"), disk.crash("power"), disk.crash("power"));
  await action();
  disk.intercept = () => undefined;
  return wrecks;
}

test("after a power cut while it is first created, the database opens, and is empty", async () => {
  const disk = new SimulatedDisk(1);
  for (const wreck of await crashesDuring(disk, () => openKv(disk))) {
    await using kv = await openKv(wreck);
    expect(kv.count()).toBe(0);
  }
});

test("a backup that is cut short is whole, absent or refused, and one that has resolved is durable", async () => {
  await using kv = await openKv(":memory:");
  await kv.transact((tx) => {
    for (let i = 0; i < 100; i++) tx.put(`key${i}`, "x".repeat(500));
  });
  const disk = new SimulatedDisk(1);
  const outcomes = new Set<unknown>();
  for (const wreck of await crashesDuring(disk, () => kv.backup(disk))) {
    if (wreck.list().length === 0) outcomes.add("absent");
    else
      outcomes.add(
        await openKv(wreck).then(
          (copy) => copy.count(),
          (error) => error.code,
        ),
      );
  }
  expect(outcomes).toEqual(new Set(["absent", "CORRUPT", 100]));
  for (let i = 0; i < 10; i++) expect((await openKv(disk.crash("power"))).count()).toBe(100);
});

test("one write fails and the disk heals: the handle stays failed, and close writes nothing", async () => {
  const disk = new SimulatedDisk(1);
  const kv = await openKv(disk);
  await kv.transact((tx) => tx.put("kept", "1"));
  await kv.check();
  disk.intercept = ({ kind }) => (kind === "write" ? "fail" : undefined);
  await expect(kv.transact((tx) => tx.put("doubtful", "2"))).rejects.toEqual(coded("OUTCOME_UNKNOWN"));

  const laterCalls: string[] = [];
  disk.intercept = ({ kind }) => void laterCalls.push(kind);
  await expect(kv.transact((tx) => tx.put("refused", "3"))).rejects.toEqual(coded("IO"));
  await kv.close();
  expect(laterCalls).toEqual([]);

  await using reopened = await openKv(disk.crash("power"));
  expect([text(reopened.get("kept")), reopened.get("refused")]).toEqual(["1", undefined]);
});

test("the disk fills in mid-commit: it reopens for reading, and takes writes once there is room", async () => {
  const disk = new SimulatedDisk(1);
  const kv = await openKv(disk);
  disk.capacityBytes = disk.usedBytes + 300_000;
  let count = 0;
  const fill = async () => {
    for (; ; count++) await kv.transact((tx) => tx.put(`key${count}`, new Uint8Array(20_000).fill(count)));
  };
  await expect(fill()).rejects.toEqual(coded("IO"));
  expect(count).toBeGreaterThan(0);
  expect(kv.count()).toBe(count);
  await kv.close();

  await using reopened = await openKv(disk);
  for (let i = 0; i < count; i++) expect(reopened.get(`key${i}`)?.at(-1)).toBe(i);
  await expect(reopened.transact((tx) => tx.put("more", "x"))).rejects.toEqual(coded("IO"));
  disk.capacityBytes = Number.POSITIVE_INFINITY;
  await reopened.transact((tx) => tx.put("more", "x"));
  expect((await openKv(disk.crash("power"))).count()).toBe(count + 1);
});

test("a second opener is LOCKED before it touches any data", async () => {
  const disk = new SimulatedDisk(1);
  await openKv(disk);
  disk.intercept = () => expect.unreachable("the second opener reached the disk");
  await expect(openKv(disk)).rejects.toEqual(coded("LOCKED"));
});

test("a commit that a reader has seen lasts, though its sync and then its recovery were cut off by kills", async () => {
  const disk = new SimulatedDisk(1);
  const kv = await openKv(disk);
  await kv.transact((tx) => tx.put("first", "1"));
  const killsAtSyncs = (victim: SimulatedDisk) => {
    const wrecks: SimulatedDisk[] = [];
    victim.intercept = ({ kind }) => void (kind === "sync" && wrecks.push(victim.crash("kill")));
    return wrecks;
  };
  const unsynced = killsAtSyncs(disk);
  await kv.transact((tx) => tx.put("seen", "2"));
  const halfRecovered = killsAtSyncs(unsynced[0]!);
  await openKv(unsynced[0]!);

  for (const wreck of halfRecovered) {
    expect((await openKv(wreck)).has("seen")).toBe(true);
    for (let i = 0; i < 20; i++) expect((await openKv(wreck.crash("power"))).has("seen")).toBe(true);
  }
});

/** A store with one small commit, and a commit of long values that is large enough to bypass the log. */
async function beforeBulkCommit() {
  const disk = new SimulatedDisk(1);
  const kv = await openKv(disk);
  await kv.transact((tx) => tx.put("small", "1"));
  const commit = () =>
    kv.transact((tx) => {
      for (let i = 0; i < 12; i++) tx.put(`long${i}`, new Uint8Array(100_000).fill(i));
    });
  return { disk, kv, commit };
}

test("a commit of long values is written once, is whole or absent in a crash, and has a version of its own", async () => {
  const { disk, kv, commit } = await beforeBulkCommit();
  const [{ version }, { logBytes }] = [kv, kv.stats()];
  const outcomes = new Set<string>();
  for (const wreck of await crashesDuring(disk, commit)) {
    await using found = await openKv(wreck);
    outcomes.add(`${found.count()} keys at +${found.version - version}`);
  }
  expect(outcomes).toEqual(new Set(["1 keys at +0", "13 keys at +1"]));
  expect([kv.version, kv.stats().logBytes]).toEqual([version + 1n, logBytes]);

  await kv.transact((tx) => tx.put("later", "2"));
  await using found = await openKv(disk.crash("power"));
  expect([found.count(), found.version, found.get("long7")?.at(-1)]).toEqual([14, version + 2n, 7]);
});

test("a commit of long values that fills the disk changes nothing, and succeeds once there is room", async () => {
  const { disk, kv, commit } = await beforeBulkCommit();
  const { version } = kv;
  disk.capacityBytes = disk.usedBytes + 500_000;
  await expect(commit()).rejects.toEqual(coded("IO"));
  expect([kv.count(), kv.version, await kv.check()]).toEqual([1, version, []]);
  await kv.transact((tx) => tx.put("small too", "2"));
  expect((await openKv(disk.crash("power"))).count()).toBe(2);

  disk.capacityBytes = Number.POSITIVE_INFINITY;
  await commit();
  expect([(await openKv(disk.crash("power"))).count(), await kv.check()]).toEqual([14, []]);
});

test("a commit of long values that fills the disk leaves its room to smaller ones", async () => {
  const { disk, kv, commit } = await beforeBulkCommit();
  disk.capacityBytes = disk.usedBytes + 1_000_000;
  await expect(commit()).rejects.toEqual(coded("IO"));
  for (let i = 0; i < 100; i++) await kv.transact((tx) => tx.put(`small${i}`, "2"));
  await using found = await openKv(disk.crash("power"));
  expect([found.count(), await found.check()]).toEqual([101, []]);
});

test.each([1, 2, 3])("a commit of long values is OUTCOME_UNKNOWN if its sync %i fails", async (failing) => {
  const { disk, kv, commit } = await beforeBulkCommit();
  let syncCount = 0;
  disk.intercept = ({ kind }) => (kind === "sync" && ++syncCount === failing ? "fail" : undefined);
  await expect(commit()).rejects.toEqual(coded("OUTCOME_UNKNOWN"));
  await expect(kv.transact((tx) => tx.put("refused", "3"))).rejects.toEqual(coded("IO"));
  await kv.close();
  expect([1, 13]).toContain((await openKv(disk.crash("power"))).count());
});
