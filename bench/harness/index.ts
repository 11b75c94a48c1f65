// What a row file needs.
export {
  check,
  concurrently,
  inMicroseconds,
  perSecond,
  reads,
  repeat,
  timed,
  withMemory,
} from "./measure.js";
export { below, mix, shuffled } from "./random.js";
export {
  type Contender,
  contendersOf,
  type Figure,
  type Row,
  type Sample,
  type Target,
  type Trial,
} from "./row.js";
export { type Server, startServer } from "./server.js";
export { scaled, settings } from "./settings.js";
export { copyOf, dataset, defer, directoryBytes, ROOT, scratch } from "./workspace.js";
