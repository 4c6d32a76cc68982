// Copies of a snapshot's objects, put together so that they take few requests. Nothing signs them:
// a reader uses only what has a digest that the verifier asks for.
import * as v from 'valibot';
import { concat } from '../bytes/binary.ts';
import { looseText, utf8 } from '../bytes/text.ts';
import { digestOf, type Digest } from '../fingerprint/digest.ts';
import { DigestShape, jsonOf, whole, type Shape } from '../schema/shape.ts';
import type { IndexRoot } from './index-shape.ts';

export const PACK_FORMAT = 'grace/pack/v1';

/** A pack stops growing here, in bytes, since its reader may want only a part. */
export const PACK_BYTES: number = 4 * 1024 * 1024;

/** Four times the names in a slice. A false one of 2 KB, deflated, could list a million. */
const MOST_MEMBERS = 2 ** 14;

/** A shorter log cannot have many policies, so no request is spent on their pack. */
export const PACKED_POLICIES_FROM = 32;

/** A smaller registry is read as quickly without a guide. */
export function hasGuide(size: number, { count }: Pick<IndexRoot, 'count'>): boolean {
  return size >= PACKED_POLICIES_FROM || count >= 32;
}

/** What imports what, and which pack holds it. */
export interface Guide {
  format: typeof PACK_FORMAT;
  /** Each with the rows of those that it refers to. */
  units: [uri: string, references: number[]][];
  /** In order. Each pack is for the publications that end after the one before, up to this position. */
  packs: [position: number, name: Digest][];
  /** The units that are too few for a pack as yet, and their objects. */
  open: { count: number; members: Digest[] };
}

const format = v.literal(PACK_FORMAT);
const GuideShape: Shape<Guide> = v.object({
  format,
  units: v.array(v.tuple([v.string(), v.array(whole(0))])),
  packs: v.array(v.tuple([whole(0), DigestShape])),
  open: v.object({ count: whole(0), members: v.array(DigestShape) }),
});
const PointerShape = v.object({ format, guide: DigestShape });

export function pointerOf(guide: Digest): string {
  return JSON.stringify({ format: PACK_FORMAT, guide });
}

export function guideNamedIn(pointer?: Uint8Array): Digest | undefined {
  const value = jsonOf(pointer);
  return v.is(PointerShape, value) ? value.guide : undefined;
}

export function guideIn(bytes?: Uint8Array): Guide | undefined {
  const value = jsonOf(bytes);
  return v.is(GuideShape, value) ? value : undefined;
}

const [OPENING, BETWEEN, CLOSING] = [`["${PACK_FORMAT}"`, '\n,', '\n]'];
const QUOTE = 0x22;

/** A JSON list with a member on each line: an object, or the digest of one that did not fit. */
export function packOf(members: readonly (Uint8Array | Digest)[]): Uint8Array {
  const lines = members.flatMap((one) => [BETWEEN, typeof one === 'string' ? `"${one}"` : one]);
  return concat([OPENING, ...lines, CLOSING].map((it) => (typeof it === 'string' ? utf8(it) : it)));
}

/** Views into what `packOf` wrote, one for each member. Anything else has none. */
export function linesIn(pack: Uint8Array = utf8('')): Uint8Array[] {
  const lines: Uint8Array[] = [];
  const has = (text: string, at: number) =>
    [...text].every((char, i) => pack[at + i] === char.charCodeAt(0));
  let at = has(OPENING, 0) ? OPENING.length : pack.length;
  while (has(BETWEEN, at)) {
    // Canonical JSON has no line break of its own.
    const end = pack.indexOf(0x0a, (at += BETWEEN.length));
    if (end < 0 || lines.length === MOST_MEMBERS) return [];
    lines.push(pack.subarray(at, (at = end)));
  }
  return has(CLOSING, at) && at + CLOSING.length === pack.length ? lines : [];
}

export function membersIn(pack?: Uint8Array): [Digest, Uint8Array | undefined][] {
  return linesIn(pack).map((line) => {
    const [, digest] = line[0] === QUOTE ? (/^"(.*)"$/.exec(looseText(line)) ?? []) : [];
    return digest ? [digest, undefined] : [digestOf(line), line];
  });
}

/** By its members' digests, so that a build knows which packs are new without reading any. */
export function packName(members: Iterable<Digest>): Digest {
  return digestOf([...members].join('\n'));
}
