// `#platform` in workerd and wherever else there is no Node API.
export { crc32, DEFAULT_CACHE_BYTES, fileVolume } from "../packages/wal/src/portable-platform.js";
