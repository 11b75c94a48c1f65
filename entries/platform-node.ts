// `#platform` on Node, Deno and Bun.
export { crc32, DEFAULT_CACHE_BYTES, fileVolume } from "../packages/wal/src/node/platform.js";
