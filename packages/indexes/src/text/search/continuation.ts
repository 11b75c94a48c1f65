import { ByteReader, ByteWriter, readElement, type Span, writeDouble } from "@coppice/base";

// | average length | a weight for each clause | the last hit's score |, as tuple doubles, then its primary key

/** What scores depend on besides the document. Later pages reuse it, so that writes move no other record. */
export interface Statistics {
  readonly averageLength: number;
  readonly weights: number[];
}

export interface Hit {
  readonly score: number;
  readonly primaryKey: Span;
}

const writer = new ByteWriter();

export function writeContinuation({ averageLength, weights }: Statistics, last: Hit): Span {
  writer.recycle();
  for (const number of [averageLength, ...weights, last.score]) writeDouble(writer, number);
  return writer.span(last.primaryKey);
}

export function readContinuation(position: Span, clauses: number): [Statistics, Hit] {
  const reader = new ByteReader(position);
  const next = () => readElement(reader) as number;
  const statistics = { averageLength: next(), weights: Array.from({ length: clauses }, next) };
  return [statistics, { score: next(), primaryKey: reader }];
}
