import * as v from 'valibot';
import { byCodeUnit } from '../bytes/text.ts';
import { digestOf, hexOf, type Digest } from '../fingerprint/digest.ts';
import { DigestShape, exact, isMapping, type Shape } from '../schema/shape.ts';

/**
 * A map whose nodes are objects named by digest, sharded by the hash of the key. The path to a key
 * proves its value or its absence, and a change rewrites only that path.
 */
export type TrieNode = { entries: Record<string, unknown> } | { children: (Digest | null)[] };

export const WIDEST_BITS = 6;
const HASH_BITS = 48;

export const TrieNodeShape: Shape<TrieNode> = v.union([
  exact({ entries: v.custom<Record<string, unknown>>(isMapping) }),
  exact({
    children: v.pipe(
      v.array(v.nullable(DigestShape)),
      v.check((children) => [2, 4, 8, 16, 32, 64].includes(children.length)),
    ),
  }),
]);

/** Stores one object's canonical JSON and returns its digest. */
export type Emit = (json: string) => Digest;

export type LoadNode = (digest: Digest) => Promise<TrieNode>;

/** A key with its value, ready to be placed. */
export interface Member {
  key: string;
  /** Worked out on the first split. Most lists of dependants are one leaf, and never need it. */
  hash?: number;
  /** `"key":value` */
  text: string;
  size: number;
}

export function keyHash(key: string): number {
  return parseInt(hexOf(digestOf(key)).slice(0, HASH_BITS / 4), 16);
}

export function member(key: string, json: string, hash?: number): Member {
  // A join gives one string. `+` would give a tree of pieces, each to be kept until its leaf is written.
  const text = [JSON.stringify(key), json].join(':');
  let size = text.length;
  // Two bytes for each half of a surrogate pair, and up to three for anything else.
  for (const char of text.match(/[\x80-\uffff]/g) ?? [])
    size += /[\x80-\u07ff\ud800-\udfff]/.test(char) ? 1 : 2;
  return { key, hash, text, size };
}

/** The same for ASCII, with a key that needs no escape. */
export function plainMember(key: string, json: string, hash?: number): Member {
  const text = ['"', key, '":', json].join('');
  return { key, hash, text, size: text.length };
}

export function slotOf(hash: number, used: number, width: number): number {
  return Math.floor((hash * width) / 2 ** (HASH_BITS - used)) % width;
}

/** A branch is only as wide as it takes to leave its children half full, so a small registry has few files. */
export function bitsFor(size: number, leafLimit: number): number {
  let bits = 1;
  while (bits < WIDEST_BITS && size * 2 > leafLimit * 2 ** bits) bits++;
  return bits;
}

/** The canonical JSON of the root node, which the caller stores or embeds. Lower nodes are emitted. */
export function buildTrie(members: Member[], leafLimit: number, emit: Emit, used = 0): string {
  const sorted = members.toSorted((a, b) => byCodeUnit(a.key, b.key));
  return nodeOf(sorted, leafLimit, emit, used);
}

function nodeOf(sorted: Member[], leafLimit: number, emit: Emit, used: number): string {
  const size = sorted.reduce((sum, one) => sum + one.size, 0);
  if (size <= leafLimit || sorted.length === 1 || used + WIDEST_BITS > HASH_BITS)
    return `{"entries":{${sorted.map((one) => one.text).join(',')}}}`;
  const bits = bitsFor(size, leafLimit);
  const slots = Array.from({ length: 2 ** bits }, (): Member[] => []);
  for (const one of sorted)
    slots[slotOf((one.hash ??= keyHash(one.key)), used, slots.length)]?.push(one);
  const children = slots.map((slot) =>
    slot.length > 0 ? emit(nodeOf(slot, leafLimit, emit, used + bits)) : null,
  );
  return JSON.stringify({ children });
}

/** The value of `key`, or undefined when the trie proves that it has none. */
export async function lookUp(root: TrieNode, key: string, load: LoadNode): Promise<unknown> {
  const hash = keyHash(key);
  let [node, used] = [root, 0];
  while ('children' in node) {
    const child = node.children[slotOf(hash, used, node.children.length)];
    if (!child || used >= HASH_BITS) return undefined;
    used += Math.log2(node.children.length);
    node = await load(child);
  }
  return Object.hasOwn(node.entries, key) ? node.entries[key] : undefined;
}

/** Every leaf's entries. The first is fetched alone, so that it comes as soon in a trie of any size. */
export async function* leavesOf(
  node: TrieNode,
  load: LoadNode,
): AsyncGenerator<Record<string, unknown>> {
  if ('entries' in node) return yield node.entries;
  const children = node.children.filter((child) => child !== null);
  for (let [from, to] = [0, 1]; from < children.length; [from, to] = [to, to + 8]) {
    const loaded = await Promise.all(children.slice(from, to).map((child) => load(child)));
    for (const child of loaded) yield* leavesOf(child, load);
  }
}
