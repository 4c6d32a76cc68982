import { byCodeUnit } from '../bytes/text.ts';
import { canonicalJson } from '../fingerprint/canonical.ts';
import type { Digest } from '../fingerprint/digest.ts';
import type { Ledger } from '../governance/ledger.ts';
import type { Standing } from '../governance/standing.ts';
import { referencesOf, type Unit } from '../schema/unit.ts';
import { nameIn } from '../schema/uri.ts';
import { catalogRow, leaderOf, nameEntry, proofOf, type Version } from './index-entries.ts';
import { INDEX_FORMAT, type VersionEntry } from './index-shape.ts';
import { buildTrie, keyHash, member, plainMember, type Emit, type Member } from './trie.ts';

/** These are part of the format: other values give another index hash. */
export const UNIT_LEAF_BYTES: number = 64 * 1024;
export const CATALOG_LEAF_BYTES: number = 512 * 1024;
const INLINE_DEPENDANTS = 32;

/** All that the index needs of a unit's content, so that bodies need not stay in memory. */
export interface Card {
  /** The unit's part of its catalogue row, as canonical JSON without the braces. */
  about: string;
  references: string[];
}

export function cardOf(unit: Unit): Card {
  const { summary, tags, title } = unit;
  const about = JSON.stringify({ summary, tags, title }).slice(1, -1);
  return { about, references: referencesOf(unit).sort() };
}

/** Everything that was ever published. */
export function publishedIn(ledger: Ledger): Standing[] {
  return [...ledger.publications.values()];
}

/**
 * Emits the index that a ledger gives, and returns the digest of its root.
 * `cards` has every published unit that is not tombstoned, by URI, and no other.
 */
export function buildIndex(ledger: Ledger, cards: ReadonlyMap<string, Card>, emit: Emit): Digest {
  const [units, catalog]: [Member[], Member[]] = [[], []];
  for (const [name, versions] of versionsByName(ledger, cards, emit)) {
    const hash = keyHash(name);
    units.push(plainMember(name, nameEntry(ledger, name, versions), hash));
    catalog.push(member(name, catalogRow(leaderOf(versions), versions.length), hash));
  }
  const tries = {
    catalog: buildTrie(catalog, CATALOG_LEAF_BYTES, emit),
    units: buildTrie(units, UNIT_LEAF_BYTES, emit),
  };
  return indexRoot(ledger, tries, emit);
}

/** Each trie is the JSON of its top node. */
export function indexRoot(
  ledger: Ledger,
  tries: { catalog: string; units: string },
  emit: Emit,
): Digest {
  const root = canonicalJson({
    catalog: emit(tries.catalog),
    count: ledger.publications.size,
    format: INDEX_FORMAT,
    gates: emit(canonicalJson(ledger.openGates().map(proofOf))),
    policies: emit(canonicalJson(ledger.policies)),
    units: JSON.parse(tries.units),
  });
  return emit(root);
}

/** One sort by URI puts each name's versions side by side, and every list of dependants in order. */
function* versionsByName(
  ledger: Ledger,
  cards: ReadonlyMap<string, Card>,
  emit: Emit,
): Generator<[string, Version[]]> {
  const sorted = publishedIn(ledger).sort((a, b) => byCodeUnit(a.uri, b.uri));
  const all = sorted.map((standing): Version => {
    const { about, references } = cards.get(standing.uri) ?? {};
    return { standing, about, references, dependants: undefined };
  });
  const dependants = new Map<string, string[]>();
  for (const { standing, references = [] } of all) {
    for (const to of references) {
      if (!dependants.get(to)?.push(standing.uri)) dependants.set(to, [standing.uri]);
    }
  }
  let [name, versions] = ['', [] as Version[]];
  for (const version of all) {
    const [next, uris] = [nameIn(version.standing.uri), dependants.get(version.standing.uri)];
    if (next !== name && name) yield [name, versions];
    if (next !== name) [name, versions] = [next, []];
    version.dependants = uris && dependantsOf(uris, emit);
    versions.push(version);
  }
  if (name) yield [name, versions];
}

export function dependantsOf(uris: string[], emit: Emit): VersionEntry['dependants'] {
  if (uris.length <= INLINE_DEPENDANTS) return uris;
  const members = uris.map((uri) => plainMember(uri, 'true'));
  return { count: uris.length, trie: emit(buildTrie(members, UNIT_LEAF_BYTES, emit)) };
}
