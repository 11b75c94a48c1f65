import { corrupt, type Runtime, type Scheduler } from "@coppice/base";
import { LOG_FILE_NAMES, Log, type Volume } from "@coppice/wal";
import { PageStore } from "../store/page-store.js";
import { Tree } from "../tree/tree.js";
import { Image } from "./image.js";
import { PAGE_FILE_NAME, PageFile } from "./page-file.js";
import { Superblocks } from "./superblock.js";

/** The page file's names until it is whole. An unfinished backup must never open as an empty database. */
export const DRAFT_NAMES = { empty: "coppice.new", backup: "coppice.backup" } as const;

const CACHE_PAGES = 128;

/** What a new database starts with. */
export interface Contents {
  draftName: string;
  version: number;
  /** Puts the entries, awaiting `pause` between slices. */
  fill?(tree: Tree, pause: () => Promise<void>): Promise<void>;
}

/** Whether the volume has a database, or what is left of one. */
export function holdsDatabase(volume: Volume): boolean {
  const names = volume.list();
  if (names.includes(PAGE_FILE_NAME)) return true;
  const isDraft = Object.values(DRAFT_NAMES).some((name) => names.includes(name));
  return !isDraft && LOG_FILE_NAMES.some((name) => names.includes(name));
}

/** Creates an empty database on a locked volume that has never held one. */
export async function ensureDatabase(volume: Volume, runtime: Runtime, scheduler: Scheduler): Promise<void> {
  const names = volume.list();
  if (names.includes(PAGE_FILE_NAME)) return;
  if (holdsDatabase(volume)) throw corrupt(`${PAGE_FILE_NAME} is missing`);
  if (names.includes(DRAFT_NAMES.backup)) throw corrupt("this is a backup that was never finished");
  await createDatabase(volume, runtime, scheduler, { draftName: DRAFT_NAMES.empty, version: 0 });
}

/** Builds a database under a draft name, and makes it appear by renaming that. */
export async function createDatabase(
  volume: Volume,
  runtime: Runtime,
  scheduler: Scheduler,
  { draftName, version, fill }: Contents,
): Promise<void> {
  const draft = volume.open(draftName);
  try {
    draft.truncate(0);
    // The draft goes first: logs with neither it nor a page file mean that the page file was lost.
    await volume.sync();
    const anchor = await Log.create(volume, runtime);

    const file = new PageFile(draft);
    file.stampLimit = Number.POSITIVE_INFINITY;
    const store = new PageStore(CACHE_PAGES, file);
    const empty = store.newest;
    const tree = new Tree(store, empty.root);
    await fillSteadily(fill, tree, file, scheduler);
    store.seal(tree.root);
    store.release(empty);

    const image = Image.capture(store, store.reachedByNewest());
    await image.flush(file, scheduler);
    const { root, endPage, spaceList } = image;
    await new Superblocks(file).write({
      root,
      endPage,
      spaceList,
      anchor,
      nextStamp: store.stamp,
      baseVersion: version,
    });
    await volume.sync();
  } catch (error) {
    // The name stays, to mark the logs as unfinished too. The space is given back.
    draft.truncate(0);
    throw error;
  } finally {
    draft.close();
  }
  volume.rename(draftName, PAGE_FILE_NAME);
  await volume.sync();
}

/** Runs `fill`, while the disk takes in each stretch of what it spills. */
async function fillSteadily(
  fill: Contents["fill"],
  tree: Tree,
  file: PageFile,
  scheduler: Scheduler,
): Promise<void> {
  try {
    await fill?.(tree, async () => {
      if (file.spillError) throw file.spillError;
      tree.store.beginGroup();
      await file.syncAhead();
      await scheduler.turn();
    });
  } finally {
    await file.settled();
  }
}
