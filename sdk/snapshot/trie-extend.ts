import type { Digest } from '../fingerprint/digest.ts';
import {
  bitsFor,
  buildTrie,
  keyHash,
  leavesOf,
  member,
  slotOf,
  WIDEST_BITS,
  type Emit,
  type LoadNode,
  type Member,
  type TrieNode,
} from './trie.ts';

/** A key's new value, and by how many bytes that makes the trie larger. */
export interface Change extends Member {
  growth: number;
}

export function change(key: string, json: string, before: unknown): Change {
  const made = member(key, json, keyHash(key));
  const lost = before === undefined ? 0 : member(key, JSON.stringify(before)).size;
  return { ...made, growth: made.size - lost };
}

function membersOf(leaf: Record<string, unknown>): Member[] {
  return Object.keys(leaf).map((key) => member(key, JSON.stringify(leaf[key])));
}

/** The sum of its members' sizes, which leaves out `"":{`, and a comma or a brace after each. */
function sizeOf(leaf: Record<string, unknown>): number {
  return member('', JSON.stringify(leaf)).size - 4 - Object.keys(leaf).length;
}

/** What `buildTrie` gives once these keys are added or replaced. It emits only what may be new. */
export async function extendTrie(
  node: TrieNode,
  changes: readonly Change[],
  leafLimit: number,
  load: LoadNode,
  emit: Emit,
  used = 0,
): Promise<string> {
  if (changes.length === 0) return JSON.stringify(node);
  if ('entries' in node || !(await keepsWidth(node, changes, leafLimit, load))) {
    const members = new Map<string, Member>();
    for await (const leaf of leavesOf(node, load))
      for (const one of membersOf(leaf)) members.set(one.key, one);
    for (const one of changes) members.set(one.key, one);
    return buildTrie([...members.values()], leafLimit, emit, used);
  }
  const children = [...node.children];
  for (const [slot, child] of children.entries()) {
    const own = changes.filter(({ hash }) => slotOf(hash!, used, children.length) === slot);
    if (own.length === 0) continue;
    const [below, deeper] = [await nodeAt(child, load), used + Math.log2(children.length)];
    children[slot] = emit(await extendTrie(below, own, leafLimit, load, emit, deeper));
  }
  return JSON.stringify({ children });
}

/** A branch's width follows from the size of all below it, which is read only as far as it decides. */
async function keepsWidth(
  node: { children: (Digest | null)[] },
  changes: readonly Change[],
  leafLimit: number,
  load: LoadNode,
): Promise<boolean> {
  const bits = Math.log2(node.children.length);
  let size = changes.reduce((sum, { growth }) => sum + growth, 0);
  if (bits === WIDEST_BITS && size >= 0) return true;
  for await (const leaf of leavesOf(node, load)) {
    size += sizeOf(leaf);
    if (bitsFor(size, leafLimit) === WIDEST_BITS) break;
  }
  return size > leafLimit && bitsFor(size, leafLimit) === bits;
}

export async function nodeAt(digest: Digest | null | undefined, load: LoadNode): Promise<TrieNode> {
  return digest ? load(digest) : { entries: {} };
}

/** The nodes that one trie has and the other lacks, with the entries of those that are leaves. */
export interface Side {
  nodes: Digest[];
  entries: Map<string, unknown>;
}

export async function compareTries(
  before: TrieNode,
  after: TrieNode,
  load: LoadNode,
  sides: [before: Side, after: Side] = [
    { nodes: [], entries: new Map() },
    { nodes: [], entries: new Map() },
  ],
): Promise<[before: Side, after: Side]> {
  if ('entries' in before || 'entries' in after || before.children.length !== after.children.length)
    await Promise.all([gather(before, load, sides[0]), gather(after, load, sides[1])]);
  else
    for (const [slot, was] of before.children.entries()) {
      const is = after.children[slot];
      if (was === is) continue;
      if (was) sides[0].nodes.push(was);
      if (is) sides[1].nodes.push(is);
      await compareTries(await nodeAt(was, load), await nodeAt(is, load), load, sides);
    }
  return sides;
}

async function gather(node: TrieNode, load: LoadNode, side: Side): Promise<void> {
  const noting: LoadNode = (digest) => (side.nodes.push(digest), load(digest));
  for await (const leaf of leavesOf(node, noting))
    for (const key of Object.keys(leaf)) side.entries.set(key, leaf[key]);
}
