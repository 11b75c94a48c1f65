import { CoppiceError, openKv } from "coppice/btree";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BrokenFile, ENTRY_COUNT, keyAt } from "../../test/broken-file.js";
import { coded, entriesOf, keysOf, readFile, testKv, writeFile } from "../../test/helpers.js";
import { format, removeCells } from "../page/cells.js";
import * as layout from "../page/layout.js";
import { addToChildCount, redirect } from "../page/pointer.js";

const FORMAT_OFFSET = 12;
/** In each superblock: past its fields and the header of the space map's list. */
const SPACE_MAP_OFFSET = 122 + 17;

const messagesOf = async (file) =>
  (await (await testKv(file.volume())).check()).map(({ message }) => message);

function swapSlots(page, a, b) {
  const slotBytes = (slot) => page.memory.bytes.subarray(page.slotAt(slot), page.slotAt(slot + 1));
  const saved = Buffer.from(slotBytes(a));
  slotBytes(a).set(slotBytes(b));
  slotBytes(b).set(saved);
}

function markFree({ content }, number) {
  for (const start of [0, layout.PAGE_BYTES])
    content[start + SPACE_MAP_OFFSET + (number >> 3)] &= ~(1 << (number & 7));
}

test("the file that the other tests break is sound", async () => {
  expect(await messagesOf(new BrokenFile().seal())).toEqual([]);
});

test.each([
  ["holds another page", (file) => file.leaf(1).copyFrom(file.leaf(2))],
  [
    "not the version that its parent names",
    (file) => file.leaf(1).view.setFloat64(file.leaf(1).start + layout.STAMP_OFFSET, 1, true),
  ],
  [
    "wrong height",
    (file) => file.leaf(1).image.fill(layout.OVERFLOW_HEIGHT, layout.HEIGHT_OFFSET, layout.HEIGHT_OFFSET + 1),
  ],
  ["slots that run into its cells", (file) => file.leaf(1).setField(layout.SLOT_COUNT_OFFSET, 2000)],
  ["cell outside its heap", (file) => file.leaf(1).setValueInfo(file.leaf(1).valueAt(0), 9000)],
  ["do not add up", (file) => file.leaf(1).setField(layout.GARBAGE_BYTES_OFFSET, 7)],
  ["keys out of order", (file) => swapSlots(file.leaf(1), 3, 9)],
  [
    "keys outside its range",
    (file) => file.leaf(1).image.fill(0xff, layout.HEADER_BYTES, layout.HEADER_BYTES + 1),
  ],
  ["is empty", (file) => format(file.leaf(1), layout.LEAF_HEIGHT)],
  ["miscounts", (file) => addToChildCount(file.root, 1, 1)],
  ["reached twice", (file) => redirect(file.root, 2, file.leaf(1))],
  ["marked free", (file) => markFree(file, file.leaf(1).number)],
  ["neither reachable nor free", (file) => removeCells(file.root, 2, 1)],
  [
    "overlooks a child's long values",
    (file) => file.root.setValueInfo(file.root.valueAt(0), layout.POINTER_BYTES),
  ],
  ["malformed list", (file) => file.leaf(0).view.setUint32(file.leaf(0).valueAt(0) + 1, 0x090909, true)],
])("check objects to a page that says: %s", async (message, damage) => {
  const file = new BrokenFile();
  damage(file);
  expect(await messagesOf(file.seal())).toContainEqual(expect.stringContaining(message));
});

test("check sees damage to the file behind pages that are in the cache", async () => {
  const volume = new BrokenFile().volume();
  const kv = await testKv(volume);
  await kv.transact((tx) => tx.put("z", ""));
  const entries = entriesOf(kv);
  const content = readFile(volume, "coppice.pages");
  const overflowAt = content.indexOf("v".repeat(8000));
  for (const at of [100, overflowAt, new BrokenFile().leaf(1).start + 5000]) content[at] ^= 1;
  writeFile(volume, "coppice.pages", content);
  expect(entriesOf(kv)).toEqual(entries);
  expect((await kv.check()).map(({ message }) => message)).toEqual([
    expect.stringContaining("superblock"),
    expect.stringContaining("checksum"),
    expect.stringContaining("checksum"),
  ]);
});

test("a write that meets a damaged page has no effect, and the rest of its group commits", async () => {
  const file = new BrokenFile();
  file.content[file.leaf(1).start + 5000] ^= 1;
  const kv = await testKv(file.volume());
  await kv.transact((tx) => {
    tx.put("y", "");
    // Emptying the first leaf makes it look for a neighbour to merge with.
    expect(() => tx.clear({ limit: file.leaf(0).slotCount - 1 })).toThrow(coded("CORRUPT"));
    tx.put("z", "");
  });
  expect([kv.count(), kv.has(keyAt(0)), keysOf(kv, { gte: "y" })]).toEqual([
    ENTRY_COUNT + 2,
    true,
    ["y", "z"],
  ]);
});

test("a newer format is refused by name", async () => {
  const file = new BrokenFile();
  file.content[FORMAT_OFFSET] = 2;
  await expect(openKv(file.seal().volume())).rejects.toEqual(coded("SCHEMA", "format 2"));
});

test("pages of nonsense with valid checksums give CORRUPT or an answer, and never a hang or a crash", async () => {
  const offset = fc.oneof(
    fc.nat(40),
    fc.nat(400),
    fc.nat(400).map((n) => layout.PAGE_BYTES - 1 - n),
  );
  const change = fc.tuple(fc.oneof(fc.constant(-1), fc.nat(5)), offset, fc.nat(255));
  const onlyCorrupt = (error) => {
    if (!(error instanceof CoppiceError && error.code === "CORRUPT")) throw error;
  };
  const uses = [
    (kv) => [entriesOf(kv), entriesOf(kv, { reverse: true })],
    (kv) => [kv.get(keyAt(0)), kv.get(keyAt(77)), kv.count({ gt: keyAt(40) }), keysOf(kv, { offset: 99 })],
    (kv) => kv.check(),
    (kv) =>
      kv.transact((tx) => Array.from({ length: 80 }, (_, n) => tx.put(`${keyAt(n * 3)}+`, "w".repeat(300)))),
    (kv) => kv.transact((tx) => tx.clear({ gte: keyAt(0), lt: keyAt(250) })),
    (kv) => kv.compact(),
    (kv) => kv.close(),
  ];
  const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (changes) => {
    const file = new BrokenFile();
    const targets = changes.map(([slot]) => (slot < 0 ? file.root : file.leaf(slot)));
    for (const [index, [, offset, byte]] of changes.entries()) targets[index].image[offset] = byte;
    const kv = await openKv(file.seal().volume()).catch(onlyCorrupt);
    for (const use of kv ? uses : []) await (async () => use(kv))().catch(onlyCorrupt);
  });
  // A changed prefix leaves a page sound in itself, and out of order with its neighbour.
  const examples = [[[[4, layout.HEADER_BYTES, 0x6c]]]];
  await fc.assert(property, { seed: 1, examples, numRuns: process.env.FULL_SIZE ? 10_000 : 150 });
});
