// Examined units cross to another thread as one flat list, in a third of the time that objects take.
import type { Examined } from '../../verify/examine.ts';
import type { Job } from './jobs.ts';

export function toWire(kind: Job['kind'], results: unknown[]): unknown[] {
  if (kind !== 'units') return results;
  const flat: unknown[] = [];
  for (const found of results as (Examined | undefined)[]) {
    flat.push(found?.card.about, found?.files, found?.pins.length ?? 0);
    found?.pins.forEach((pin, at) => flat.push(found.card.references[at], pin));
  }
  return flat;
}

export function fromWire(kind: Job['kind'], flat: unknown[]): unknown[] {
  if (kind !== 'units') return flat;
  const results: (Examined | undefined)[] = [];
  let at = 0;
  const next = <T>() => flat[at++] as T;
  while (at < flat.length) {
    const [about, files, length] = [next<string>(), next<Examined['files']>(), next<number>()];
    const [references, pins] = [new Array<string>(length), new Array<string>(length)];
    for (let n = 0; n < length; n++) {
      references[n] = next();
      pins[n] = next();
    }
    results.push(about ? { card: { about, references }, pins, files } : undefined);
  }
  return results;
}
