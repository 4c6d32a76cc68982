// Which packs or slices are worth their size to a client, and which of them come in crates.
import type { Crate, Shelf } from '../snapshot/crate.ts';
import { inPool } from '../store/pool.ts';
import type { Source } from '../store/store.ts';
import { readCrate, readPacked } from './packs.ts';

/** Crates are worth their size once this much is wanted of each file, on average. */
const CRATED_FROM = 4;
/** One unit and its event do not repay a crate. */
const LEAST_OF_A_CRATE = 3;
const FILES_AT_ONCE = 16;

export interface Order {
  /** Each with those of its parts that have something wanted. */
  crates: Crate[];
  /** The files that are worth a request of their own, unless a crate brings them. */
  singles: string[];
  /** All that will come, one way or the other. */
  paths: Set<string>;
}

/** `wanted` is what the client needs of each file. One is fetched alone from `least` items on. */
export function orderOf(
  shelf: Shelf,
  wanted: ReadonlyMap<string, ReadonlySet<unknown>>,
  least: number,
): Order {
  const amountOf = (paths: readonly string[]): number =>
    paths.reduce((sum, path) => sum + (wanted.get(path)?.size ?? 0), 0);
  const isCrated = amountOf(shelf.paths) >= CRATED_FROM * shelf.paths.length;
  const crates = shelf.crates
    .filter(([, parts]) => isCrated && amountOf(parts) >= LEAST_OF_A_CRATE)
    .map(([path, parts]): Crate => [path, parts.filter((part) => wanted.has(part))]);
  const singles = [...wanted.keys()].filter((path) => amountOf([path]) >= least);
  return { crates, singles, paths: new Set([...singles, ...crates.flatMap(([, parts]) => parts)]) };
}

/** Gives `use` each file that the host has. An earlier release's snapshot has no crates. */
export async function fetchOrder(
  host: Source,
  { crates, singles }: Order,
  use: (path: string, bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  const left = new Set(singles);
  await inPool(crates, FILES_AT_ONCE, async ([path, parts]) => {
    for (const [part, bytes] of await readCrate(host, path)) {
      if (!parts.includes(part)) continue;
      left.delete(part);
      await use(part, bytes);
    }
  });
  await inPool(left, FILES_AT_ONCE, async (path) => {
    const bytes = await readPacked(host, path);
    if (bytes) await use(path, bytes);
  });
}
