import { ByteWriter, corrupt, type Span } from "@coppice/base";
import type { Anchor } from "./anchor.js";
import { BLOCK_BYTES, type FrameHeader, frameBytes, LAST, PART } from "./frame.js";
import { FrameReader } from "./frame-reader.js";
import { FIRST_FRAME_POSITION, type LogFile, SIZE_NOTE_POSITION } from "./log-file.js";

/** A whole group, found intact. */
export interface LoggedGroup {
  reader: FrameReader;
  frames: FrameHeader[];
}

/**
 * Finds the groups that follow a checkpoint, in order, and writes nothing.
 *
 * A bad frame may be a torn tail, which was never acknowledged, or damage to one that was. Valid frames
 * after it prove nothing, since unsynced sectors reach the disk in any order. What settles it is a later
 * header that was written once the bad frame had been synced.
 */
export function findGroups(files: LogFile[], anchor: Anchor): LoggedGroup[] {
  const groups: LoggedGroup[] = [];
  let vouchedSequence = 0;
  for (const index of [anchor.first, 1 - anchor.first]) {
    const log = files[index]!;
    log.checkLabel();
    const reader = new FrameReader(log);
    const note = reader.header(SIZE_NOTE_POSITION);
    if (note?.salt === log.salt) log.durableBytes = Math.max(log.durableBytes, note.durableBytes);
    let position = index === anchor.first ? anchor.position : FIRST_FRAME_POSITION;
    let frames: FrameHeader[] = [];
    let nextFramePosition = position;
    for (; position < reader.sizeBytes; position += BLOCK_BYTES) {
      const header = reader.header(position);
      if (!header) continue;
      // Even under another salt: an old frame vouches for less, and a newer one exposes a stale checkpoint.
      vouchedSequence = Math.max(vouchedSequence, header.durableSequence);
      if (header.salt !== log.salt) continue;
      log.durableBytes = Math.max(log.durableBytes, header.durableBytes);

      const isNext =
        position === nextFramePosition && header.sequence === anchor.sequence + groups.length + 1;
      if (!isNext || (header.kind !== PART && header.kind !== LAST) || !reader.payload(header)) continue;
      frames.push(header);
      nextFramePosition += frameBytes(header.payloadBytes);
      if (header.kind === PART) continue;
      groups.push({ reader, frames });
      frames = [];
    }
    if (reader.sizeBytes < log.durableBytes) {
      throw corrupt(`${log.name} has been cut from ${log.durableBytes} bytes to ${reader.sizeBytes}`);
    }
  }
  if (vouchedSequence > anchor.sequence + groups.length) {
    throw corrupt("commits that were durable are damaged or missing");
  }
  return groups;
}

/** A group's payload, valid until the next one is read. */
export function readGroup({ reader, frames }: LoggedGroup): Span {
  const read = (header: FrameHeader) => {
    const payload = reader.payload(header);
    if (!payload) throw corrupt(`${reader.log.name} changed while it was being read`);
    return payload;
  };
  if (frames.length === 1) return read(frames[0]!);
  const joined = new ByteWriter(frames.reduce((sum, frame) => sum + frame.payloadBytes, 0));
  for (const header of frames) joined.span(read(header));
  return joined;
}
