import { byCodeUnit, utf8 } from '../bytes/text.ts';
import { digestOf, type Digest } from '../fingerprint/digest.ts';
import type { Eventually } from '../store/store.ts';
import type { IndexRoot, VersionEntry } from './index-shape.ts';
import { deflatedPath, packPath, pointerPath } from './layout.ts';
import {
  hasGuide,
  PACK_BYTES,
  PACK_FORMAT,
  PACKED_POLICIES_FROM,
  packName,
  packOf,
  pointerOf,
  type Guide,
} from './pack.ts';

export type Published = Pick<
  VersionEntry,
  'fingerprint' | 'state' | 'publication' | 'references'
> & { uri: string };

/** Gives an object of the snapshot. */
type Read = (object: Digest) => Eventually<Uint8Array>;
export type Make = (read: Read) => Promise<Uint8Array>;

const UNITS_IN_A_PACK = 32;

const EMPTY: Guide = { format: PACK_FORMAT, open: { count: 0, members: [] }, packs: [], units: [] };

/** Roles, rules and supplies are what imports are made of. */
export function isPacked(uri: string): boolean {
  return !/^stratt:\/\/[^/]+\/(task|chain)\//.test(uri);
}

/**
 * How to make the files of `packs/` for a log of `size` entries. A path fixes its content. Given the
 * guide of an `earlier` seal, and no revocation since, `published` need hold only what came after it.
 */
export function packsOf(
  size: number,
  index: IndexRoot,
  published: readonly Published[],
  earlier: Guide = EMPTY,
): { files: Map<string, Make>; packs: Guide['packs'] } {
  const [files, { policies }] = [new Map<string, Make>(), index];
  if (!hasGuide(size, index)) return { files, packs: [] };
  const endOf = (one?: Published) => one?.publication.at(-1)![0];
  const added = published
    .filter(({ uri }) => isPacked(uri))
    .sort((a, b) => endOf(a)! - endOf(b)! || byCodeUnit(a.uri, b.uri));
  const packs = [...earlier.packs];
  let [count, members] = [earlier.open.count, new Set(earlier.open.members)];
  for (const [at, one] of added.entries()) {
    // A revoked unit still counts, so that its going changes no other pack.
    count++;
    if (one.state !== 'tombstoned')
      for (const digest of [...one.publication.map(([, id]) => id), one.fingerprint])
        members.add(digest);
    if (count < UNITS_IN_A_PACK || endOf(one) === endOf(added[at + 1])) continue;
    const full = [...members];
    packs.push([endOf(one)!, packName(full)]);
    files.set(packPath(packName(full)), (read) => pack(full, read));
    [count, members] = [0, new Set()];
  }
  const units = withRows(
    earlier.units,
    added.filter(({ state }) => state !== 'tombstoned'),
  );
  // Each policy repeats the one before, so the chain deflates to little more than its signatures.
  if (size >= PACKED_POLICIES_FROM)
    files.set(deflatedPath(policies), async (read) => deflated(await read(policies), 9));
  const guide = JSON.stringify({ ...EMPTY, open: { count, members: [...members] }, packs, units });
  files.set(packPath(digestOf(guide)), async () => utf8(guide));
  files.set(pointerPath(size), async () => utf8(pointerOf(digestOf(guide))));
  return { files, packs };
}

export async function deflated(bytes: Uint8Array, level: 0 | 1 | 6 | 9): Promise<Uint8Array> {
  return (await import('fflate')).zlibSync(bytes, { level });
}

function withRows(before: Guide['units'], added: readonly Published[]): Guide['units'] {
  const uris = [...before.map(([uri]) => uri), ...added.map(({ uri }) => uri)];
  const rows = new Map(uris.map((uri, row) => [uri, row]));
  return before.concat(
    added.map(({ uri, references = [] }) => [uri, references.flatMap((to) => rows.get(to) ?? [])]),
  );
}

async function pack(members: readonly Digest[], read: Read): Promise<Uint8Array> {
  const objects: (Uint8Array | Digest)[] = [];
  let size = 0;
  for (const digest of members) {
    const bytes = await read(digest);
    const fits = size + bytes.length <= PACK_BYTES;
    objects.push(fits ? bytes : digest);
    if (fits) size += bytes.length;
  }
  return packOf(objects);
}
