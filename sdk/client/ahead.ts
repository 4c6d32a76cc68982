// The verifier asks for one file after another. This fetches them into the cache before it does, side
// by side, and decides nothing.
import { digestOf, isDigest, type Digest } from '../fingerprint/digest.ts';
import { parseCheckpoint } from '../log/checkpoint.ts';
import { bundlePath, hashesAt, parseBundle, TILE_WIDTH, tilePath } from '../log/tiles.ts';
import { isUsable } from '../schema/lifecycle.ts';
import { jsonOf } from '../schema/shape.ts';
import { nameIn } from '../schema/uri.ts';
import { packShelf, sliceShelf } from '../snapshot/crate.ts';
import { parseEntry } from '../snapshot/entry.ts';
import type { IndexRoot, VersionEntry } from '../snapshot/index-shape.ts';
import { deflatedPath, objectPath } from '../snapshot/layout.ts';
import { hasGuide, membersIn, PACKED_POLICIES_FROM, type Guide } from '../snapshot/pack.ts';
import { isBranch, nodesIn } from '../snapshot/slices.ts';
import { keyHash, lookUp, slotOf, type LoadNode, type TrieNode } from '../snapshot/trie.ts';
import type { Eventually, Source } from '../store/store.ts';
import { eventsOf } from '../verify/decisions.ts';
import { hasCode, readFile, readJson, REPLY_LIMITS } from '../verify/files.ts';
import { once } from '../verify/once.ts';
import type { View } from '../verify/view.ts';
import { quietly, type Cache } from './cache.ts';
import { fetchOrder, orderOf } from './order.ts';
import { inflated, readDeflated, readGuide } from './packs.ts';

/** The guide is worth its two requests once the units found, times their depth, come to this. */
const GUIDED_FROM = 16;
/** A pack is worth its size for this many of its members. */
const PACKED_FROM = 5;
/** A slice is as large as many of its nodes. */
const SLICED_FROM = 8;

/** A host that is down would only make the verifier wait a second time. It finds any other fault itself. */
function unlessDown(error: unknown): undefined {
  if (hasCode(error, 'unreachable', 'aborted')) throw error;
}

export class Ahead {
  readonly #host: Source;
  readonly #cache: Cache;
  #guides = new Map<string, Promise<Guide | undefined>>();

  constructor(host: Source, cache: Cache) {
    this.#host = host;
    this.#cache = cache;
  }

  /** The log's edge beside the seal, and the policies from their pack. */
  async head(source: Source, note: string): Promise<void> {
    const size = parseCheckpoint(note)?.size ?? 0;
    if (size < PACKED_POLICIES_FROM) return;
    for (let level = 1; hashesAt(level, size) > 0; level++) {
      const path = tilePath(level, hashesAt(level + 1, size), size);
      if (hashesAt(level, size) % TILE_WIDTH) void quietly(() => readFile(source, path));
    }
    const unpack = async (): Promise<void> => {
      const seal = parseEntry(
        parseBundle(await readFile(source, bundlePath(size - 1, size)))!.at(-1)!,
      );
      const { policies } = (await readJson(source, seal!.digest)) as IndexRoot;
      // Nothing has vouched for the index yet, and this becomes a path.
      if (!isDigest(policies) || (await this.#has(policies))) return;
      const bytes = await readDeflated(this.#host, deflatedPath(policies));
      if (bytes && digestOf(bytes) === policies)
        await this.#cache.write(objectPath(policies), bytes);
    };
    await unpack().catch(unlessDown);
  }

  /** All that a unit pins, however indirectly, with the proofs. */
  async unit(view: View, uri: string): Promise<void> {
    const entryOf = (one: string) => view.version(one).catch(unlessDown);
    const top = view.checked.has(uri) ? undefined : await entryOf(uri);
    if (!top?.references || !isUsable(top.state)) return;
    const [pinned, seen] = [[] as VersionEntry[], new Set([uri])];
    // A unit that was fetched before has its pins in the cache.
    let [guide, mayAsk] = [undefined as Guide | undefined, !(await this.#has(top.fingerprint))];
    for (let [level, depth] = [[top], 1]; level.length > 0; depth++) {
      const next = level
        .flatMap(({ references = [] }) => references)
        .filter((to) => !seen.has(to) && seen.add(to) && !view.checked.has(to));
      if (mayAsk && next.length > 0 && seen.size * depth >= GUIDED_FROM) {
        [guide, mayAsk] = [await this.#guide(view), false];
        if (guide) {
          const all = below(guide, next);
          await this.#unslice(view.head.index, all.map(nameIn));
          await Promise.all(all.map(entryOf));
        }
      }
      const found = await Promise.all(next.map(entryOf));
      level = found.filter((entry): entry is VersionEntry =>
        Boolean(entry && isUsable(entry.state)),
      );
      pinned.push(...level);
    }
    // A task is in no pack, so it need not wait for them.
    await Promise.all([filesOf(view, top), this.#unpack(view, pinned, guide?.packs)]);
  }

  async #has(digest: Digest): Promise<boolean> {
    return Boolean(await quietly(() => this.#cache.read(objectPath(digest))));
  }

  /** A copy, so that the cache does not hold on to a whole pack. */
  #keep(digest: Digest, member: Uint8Array): Promise<void> {
    return quietly(() => this.#cache.write(objectPath(digest), new Uint8Array(member)));
  }

  async #guide({ head: { note, checkpoint, index } }: View): Promise<Guide | undefined> {
    if (!hasGuide(checkpoint.size, index)) return undefined;
    if (!this.#guides.has(note)) this.#guides = new Map();
    return once(this.#guides, note, async () => {
      const guide = await readGuide(this.#host, checkpoint.size);
      // Each row costs a look-up, so a false guide may not have more than a true one could.
      return guide && guide.units.length <= index.count ? guide : undefined;
    });
  }

  /** Keeps only the nodes on the way to these names. */
  async #unslice(index: IndexRoot, names: readonly string[]): Promise<void> {
    const [shelf, wanted] = [sliceShelf(index), new Map<string, Set<string>>()];
    for (const name of await unreached(index, names, (node) => this.#cache.read(objectPath(node))))
      want(wanted, shelf.paths[slotOf(keyHash(name), 0, shelf.paths.length)], name);
    await fetchOrder(this.#host, orderOf(shelf, wanted, SLICED_FROM), async (path, bytes) => {
      const nodes = await nodesIn(await inflated(bytes, path));
      await unreached(index, [...wanted.get(path)!], async (node) => {
        const found = nodes.get(node);
        if (found && digestOf(found) === node) return this.#keep(node, found).then(() => found);
      });
    });
  }

  /** The files of these units. Those that no pack will bring are asked for beside the packs. */
  async #unpack(
    view: View,
    entries: readonly VersionEntry[],
    packs: Guide['packs'] = [],
  ): Promise<void> {
    const [shelf, wanted] = [packShelf({ packs }), new Map<string, Set<Digest>>()];
    const kept = await Promise.all(
      entries.map(({ fingerprint }) => packs.length > 0 && this.#has(fingerprint)),
    );
    const paths = entries.map(({ fingerprint, publication }, at) => {
      const path = kept[at]
        ? undefined
        : shelf.paths[packs.findIndex(([end]) => end >= publication.at(-1)![0])];
      for (const digest of [fingerprint, ...publication.map(([, id]) => id)])
        want(wanted, path, digest);
      return path;
    });
    const order = orderOf(shelf, wanted, PACKED_FROM);
    const unpacked = fetchOrder(this.#host, order, async (path, pack) => {
      for (const [digest, bytes] of membersIn(pack))
        if (bytes && wanted.get(path)!.has(digest)) await this.#keep(digest, bytes);
    });
    await Promise.all(
      entries.map((entry, at) =>
        filesOf(view, entry, order.paths.has(paths[at]!) ? unpacked : undefined),
      ),
    );
  }
}

function want<T>(wanted: Map<string, Set<T>>, path: string | undefined, item: T): void {
  if (path) wanted.set(path, (wanted.get(path) ?? new Set<T>()).add(item));
}

/** The log's tiles and a later decision are in no pack, so only the rest waits for `unpacked`. */
async function filesOf(
  { head }: View,
  { fingerprint, publication, decision = [] }: VersionEntry,
  unpacked?: Promise<void>,
): Promise<void> {
  const reads = [
    // Asking for any entry at a place fetches the tiles that prove it.
    ...publication.map(([index]) => head.log.includes(index, new Uint8Array())),
    eventsOf(head, decision),
    Promise.resolve(unpacked).then(() =>
      head.source.read(objectPath(fingerprint), { limit: REPLY_LIMITS.file }),
    ),
    Promise.resolve(unpacked).then(() => eventsOf(head, publication)),
  ];
  await Promise.all(reads.map((read) => read.catch(unlessDown)));
}

/** These units and all below them, by the guide's word. */
function below({ units }: Guide, uris: readonly string[]): string[] {
  const starts = new Set(uris);
  const rows = new Set(units.filter(([uri]) => starts.has(uri)));
  for (const [, references] of rows)
    for (const row of references) if (units[row]) rows.add(units[row]);
  return [...rows].map(([uri]) => uri);
}

/** The names that cannot be looked up with the nodes that `read` has. */
async function unreached(
  { units }: IndexRoot,
  names: readonly string[],
  read: (node: Digest) => Eventually<Uint8Array | undefined>,
): Promise<string[]> {
  const nodes = new Map<string, Promise<TrieNode>>();
  const load: LoadNode = (node) =>
    once(nodes, node, async () => {
      const bytes = (await read(node))!;
      // That a leaf is there is enough. The verifier will parse it.
      return isBranch(bytes) ? (jsonOf(bytes) as TrieNode) : { entries: {} };
    });
  const walks = await Promise.allSettled(names.map((name) => lookUp(units, name, load)));
  return names.filter((_, at) => walks[at]!.status === 'rejected');
}
