import { strictText, utf8 } from '../../bytes/text.ts';
import { inflated, readCrate, readGuide } from '../../client/packs.ts';
import { canonicalJson } from '../../fingerprint/canonical.ts';
import type { Digest } from '../../fingerprint/digest.ts';
import type { Ledger } from '../../governance/ledger.ts';
import {
  crateOf,
  packShelf,
  pathsOn,
  sliceShelf,
  type Crate,
  type Part,
} from '../../snapshot/crate.ts';
import { publishedIn } from '../../snapshot/index-build.ts';
import { proofOf } from '../../snapshot/index-entries.ts';
import type { IndexRoot } from '../../snapshot/index-shape.ts';
import { deflatedPath, isDeflated, packPath, pointerPath } from '../../snapshot/layout.ts';
import {
  deflated,
  isPacked,
  packsOf,
  type Make,
  type Published,
} from '../../snapshot/pack-build.ts';
import { fitsPath } from '../../snapshot/pack-check.ts';
import { hasGuide, PACKED_POLICIES_FROM, packOf, type Guide } from '../../snapshot/pack.ts';
import { slicesOf, sliceUnder } from '../../snapshot/slices.ts';
import type { Source, Store } from '../../store/store.ts';
import { readSealed, type SignedLog } from '../tree/sealed-log.ts';
import { objectIn } from './sealed-index.ts';

type Places = readonly (Source | undefined)[];

async function rootIn(index: Places, digest: Digest): Promise<IndexRoot> {
  return JSON.parse(strictText((await objectIn(index, digest))!)) as IndexRoot;
}

export async function writePacks(
  { source, log, write }: { source: Source; log: SignedLog; write: Store['write'] },
  { root, files }: Packs,
): Promise<void> {
  const read = async (digest: Digest): Promise<Uint8Array> =>
    digest === root.policies
      ? utf8(canonicalJson(log.ledger.policies))
      : readSealed(source, digest);
  for (const [path, make] of files) await write(path, await make(read));
}

/** All that was ever published and belongs in a pack. */
export function packable(ledger: Ledger, references: ReadonlyMap<string, string[]>): Published[] {
  return publishedIn(ledger)
    .filter(({ uri }) => isPacked(uri))
    .map(({ uri, fingerprint, state, publication }) => ({
      uri,
      fingerprint,
      state,
      publication: proofOf(ledger.gate(publication!)),
      references: references.get(uri),
    }));
}

/** What a destination holds of an earlier seal. */
interface Earlier {
  destination: Source;
  root: IndexRoot;
  guide?: Guide;
}

/** How to bring `packs/` up to the last seal. */
export interface Packs {
  /** That of the last seal's index. */
  root: IndexRoot;
  files: Map<string, Make>;
  /** The files that go, or are written again. */
  stale: string[];
}

/** After an `earlier` seal, `published` is what came since. Undefined where a part is lost. */
export async function packsFor(
  { entries }: SignedLog,
  index: Places,
  published: readonly Published[],
  earlier?: Earlier,
): Promise<Packs | undefined> {
  const root = await rootIn(index, entries.at(-1)!.digest);
  const { files, packs } = packsOf(entries.length, root, published, earlier?.guide);
  const before = earlier ? [sliceShelf(earlier.root), packShelf(earlier.guide)] : [];
  const after = [sliceShelf(root), packShelf({ packs })];
  const [had, has] = [new Set(pathsOn(before)), new Set(pathsOn(after))];
  for (const [path, top] of slicesOf(root).filter(([one]) => !had.has(one))) {
    const nodes = await sliceUnder(top, (node) => objectIn(index, node));
    if (!nodes) return undefined;
    const slice = await deflated(packOf(nodes), 1);
    files.set(path, async () => slice);
  }
  const replaced = before.flatMap(({ crates }) => crates).filter(([path]) => !has.has(path));
  const makers = new Map([
    ...(earlier ? await partsStillIn(earlier, replaced, has) : []),
    ...files,
  ]);
  for (const [path, parts] of after.flatMap(({ crates }) => crates)) {
    if (had.has(path)) continue;
    if (!parts.every((part) => makers.has(part))) return undefined;
    files.set(path, (read) => crateFile(parts, (part) => makers.get(part)!(read)));
  }
  return { root, files, stale: [...had].filter((path) => !has.has(path)) };
}

/** A new crate takes its unchanged parts from the one that it replaces: making them again is slower. */
async function partsStillIn(
  { destination }: Earlier,
  crates: readonly Crate[],
  needed: ReadonlySet<string>,
): Promise<[string, Make][]> {
  const found = await Promise.all(crates.map(([path]) => readCrate(destination, path)));
  const parts = found.flatMap((crate) => [...crate]).filter(([path]) => needed.has(path));
  const fit = await Promise.all(parts.map(([path, bytes]) => fitsPath(path, bytes, inflated)));
  return parts.filter((_, at) => fit[at]).map(([path, bytes]) => [path, async () => bytes]);
}

async function crateFile(
  paths: string[],
  make: (path: string) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const parts: Part[] = [];
  for (const path of paths) parts.push([path, await make(path)]);
  // Slices are deflated already.
  return deflated(crateOf(parts), isDeflated(paths[0]!) ? 0 : 6);
}

/** The same for a destination that holds the seal at `size`. */
export async function packChanges(
  destination: Source,
  log: SignedLog,
  index: Places,
  published: readonly Published[],
  size: number,
): Promise<Packs | undefined> {
  const root = await rootIn([destination], log.entries[size - 1]!.digest);
  const guide = hasGuide(size, root) ? await readGuide(destination, size) : undefined;
  const packs = await packsFor(log, index, published, { destination, root, guide });
  if (!packs || !hasGuide(log.entries.length, packs.root)) return packs;
  if (!guide) return undefined;
  if (size >= PACKED_POLICIES_FROM) packs.stale.push(deflatedPath(root.policies));
  packs.stale.push(pointerPath(size), packPath(guide.name));
  return packs;
}
