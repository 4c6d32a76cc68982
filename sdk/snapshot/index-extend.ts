import { byCodeUnit } from '../bytes/text.ts';
import type { Digest } from '../fingerprint/digest.ts';
import type { Ledger } from '../governance/ledger.ts';
import type { Standing } from '../governance/standing.ts';
import { isChoco, nameIn, uriAt, versionIn } from '../schema/uri.ts';
import {
  CATALOG_LEAF_BYTES,
  dependantsOf,
  indexRoot,
  UNIT_LEAF_BYTES,
  type Card,
} from './index-build.ts';
import { catalogRow, leaderOf, nameEntry, type Version } from './index-entries.ts';
import type { IndexRoot, NameEntry, VersionEntry } from './index-shape.ts';
import { change, extendTrie, type Change } from './trie-extend.ts';
import { leavesOf, lookUp, type Emit, type LoadNode } from './trie.ts';

/** An index that `buildIndex` gave for the first `size` entries of a log. */
export interface EarlierIndex {
  size: number;
  root: IndexRoot;
  load: LoadNode;
}

/** By URI, whether it has become a dependant or has ceased to be one. */
type Moves = Map<string, boolean>;

/**
 * What `buildIndex` gives, from an earlier index and the names that later events touch. It emits
 * only what may be new, and asks for the cards of only those names.
 */
export async function extendIndex(
  ledger: Ledger,
  { size, root, load }: EarlierIndex,
  cardFor: (unit: Standing) => Promise<Card>,
  emit: Emit,
): Promise<Digest> {
  const entryFor = async (name: string) =>
    (await lookUp(root.units, name, load)) as NameEntry | undefined;
  const touched = touchedSince(ledger, size);
  const [references, moves] = [new Map<string, string[]>(), new Map<string, Moves>()];
  for (const standing of touched) {
    const { uri, state } = standing;
    const [was, isLive] = [
      (await entryFor(nameIn(uri)))?.versions[versionIn(uri)],
      state !== 'tombstoned',
    ];
    if (was ? isLive : !isLive) continue;
    const all = was ? (was.references ?? []) : (await cardFor(standing)).references;
    references.set(uri, isLive ? all : []);
    for (const to of all)
      if (!isChoco(to)) moves.set(to, (moves.get(to) ?? new Map()).set(uri, isLive));
  }
  const names = new Map<string, string[]>();
  for (const uri of [...touched.map((one) => one.uri), ...moves.keys()])
    if (ledger.published(uri) && !names.get(nameIn(uri))?.push(uri)) names.set(nameIn(uri), [uri]);
  const listed = new Set(touched.map(({ uri }) => nameIn(uri)));
  const [units, rows, catalog] = [[] as Change[], [] as Change[], await load(root.catalog)];
  for (const [name, added] of names) {
    const before = await entryFor(name);
    const known = Object.keys(before?.versions ?? {}).map((version) => uriAt(name, version));
    const versions: Version[] = [];
    for (const uri of [...new Set([...known, ...added])].sort(byCodeUnit)) {
      const was = before?.versions[versionIn(uri)];
      versions.push({
        standing: ledger.published(uri)!,
        references: references.get(uri) ?? was?.references,
        dependants: await dependantsAfter(was?.dependants, moves.get(uri), load, emit),
      });
    }
    units.push(change(name, nameEntry(ledger, name, versions), before));
    if (!listed.has(name)) continue;
    const { standing } = leaderOf(versions);
    const card = standing.state === 'tombstoned' ? undefined : await cardFor(standing);
    const row = catalogRow({ standing, about: card?.about }, versions.length);
    rows.push(change(name, row, await lookUp(catalog, name, load)));
  }
  const tries = {
    catalog: await extendTrie(catalog, rows, CATALOG_LEAF_BYTES, load, emit),
    units: await extendTrie(root.units, units, UNIT_LEAF_BYTES, load, emit),
  };
  return indexRoot(ledger, tries, emit);
}

/** The published units that a gate has named since: nothing else changes a state or a label. */
function touchedSince(ledger: Ledger, size: number): Standing[] {
  const touched = new Set<Standing | undefined>();
  for (const { request, events } of ledger.gates.values())
    if (events.at(-1)!.index >= size)
      for (const { uri } of request.units) touched.add(ledger.published(uri));
  return [...touched].filter((one) => one !== undefined);
}

async function dependantsAfter(
  before: VersionEntry['dependants'],
  moves: Moves | undefined,
  load: LoadNode,
  emit: Emit,
): Promise<VersionEntry['dependants']> {
  if (!moves) return before;
  const uris = new Set(Array.isArray(before) ? before : []);
  if (before && !Array.isArray(before)) {
    const node = await load(before.trie);
    if ([...moves.values()].every(Boolean)) {
      const added = [...moves.keys()].map((uri) => change(uri, 'true', undefined));
      const trie = emit(await extendTrie(node, added, UNIT_LEAF_BYTES, load, emit));
      return { count: before.count + added.length, trie };
    }
    for await (const leaf of leavesOf(node, load)) for (const uri in leaf) uris.add(uri);
  }
  for (const [uri, isAdded] of moves) uris[isAdded ? 'add' : 'delete'](uri);
  return uris.size > 0 ? dependantsOf([...uris].sort(byCodeUnit), emit) : undefined;
}
