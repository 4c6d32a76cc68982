// Several packs or slices in one file, for a client that needs something of most of them.
import * as v from 'valibot';
import { concat, sameBytes } from '../bytes/binary.ts';
import { utf8 } from '../bytes/text.ts';
import { digestOf } from '../fingerprint/digest.ts';
import { jsonOf, whole } from '../schema/shape.ts';
import type { IndexRoot } from './index-shape.ts';
import { deflatedPath, isPackPath, packPath } from './layout.ts';
import type { Guide } from './pack.ts';
import { slicesOf } from './slices.ts';

const CRATE_FORMAT = 'grace/crate/v1';

/** So many files take one round trip as they are. */
const FEW = 8;
const CRATES_OF_AN_INDEX = 8;
/** No crate of slices has more parts. */
const PACKS_IN_A_CRATE = 16;
/** In bytes. A part that would pass it is left out, so that hosts and readers take every crate. */
const CRATE_BYTES = 16 * 1024 * 1024;

export type Crate = [path: string, parts: string[]];

/** Files of one kind, and the crates that repeat them. */
export interface Shelf {
  paths: string[];
  crates: Crate[];
}

export function sliceShelf(index: IndexRoot): Shelf {
  const paths = slicesOf(index).map(([path]) => path);
  return shelfOf(paths, paths.length / CRATES_OF_AN_INDEX);
}

export function packShelf({ packs }: Pick<Guide, 'packs'> = { packs: [] }): Shelf {
  const paths = packs.map(([, name]) => packPath(name));
  return shelfOf(paths, PACKS_IN_A_CRATE);
}

function shelfOf(paths: string[], run: number): Shelf {
  const length = paths.length > FEW ? Math.ceil(paths.length / run) : 0;
  const runs = Array.from({ length }, (_, at) => paths.slice(at * run, (at + 1) * run));
  return { paths, crates: runs.map((parts) => [cratePath(parts), parts]) };
}

export function pathsOn(shelves: readonly Shelf[]): string[] {
  return shelves.flatMap(({ paths, crates }) => [...paths, ...crates.map(([path]) => path)]);
}

export function cratePath(parts: readonly string[]): string {
  return deflatedPath(digestOf([CRATE_FORMAT, ...parts].join('\n')));
}

/** A part that was left out is empty. */
export type Part = [path: string, bytes: Uint8Array];

const HeadShape = v.object({
  parts: v.pipe(
    v.array(v.tuple([v.pipe(v.string(), v.check(isPackPath)), whole(0)])),
    v.maxLength(PACKS_IN_A_CRATE),
  ),
});

function headOf(parts: [path: string, size: number][]): Uint8Array {
  return utf8(`${JSON.stringify({ format: CRATE_FORMAT, parts })}\n`);
}

/** A line that lists the parts, and then their bytes. */
export function crateOf(parts: readonly Part[]): Uint8Array {
  let room = CRATE_BYTES;
  const kept = parts.map(([, bytes]) =>
    bytes.length > room ? utf8('') : ((room -= bytes.length), bytes),
  );
  return concat([headOf(parts.map(([path], at) => [path, kept[at]!.length])), ...kept]);
}

/** Views into what `crateOf` wrote. Anything else has no parts. */
export function partsIn(crate: Uint8Array = utf8('')): Part[] {
  let at = crate.indexOf(0x0a) + 1;
  const head = crate.subarray(0, at);
  const { success, output } = v.safeParse(HeadShape, jsonOf(head));
  if (!success || !sameBytes(head, headOf(output.parts))) return [];
  const parts = output.parts.map(([path, size]): Part => [path, crate.subarray(at, (at += size))]);
  return at === crate.length ? parts : [];
}
