// Packs of the index's `units`, for a client that must look up hundreds of names. Their size is
// bounded, since a seal rewrites each one in which a name has changed.
import { utf8 } from '../bytes/text.ts';
import { digestOf, isDigest, type Digest } from '../fingerprint/digest.ts';
import { jsonOf } from '../schema/shape.ts';
import type { Eventually } from '../store/store.ts';
import type { IndexRoot } from './index-shape.ts';
import { deflatedPath } from './layout.ts';
import { linesIn, PACK_BYTES } from './pack.ts';

const UNITS_IN_A_SLICE = 2048;
/** The root has 64 children at most, so beyond this a slice would grow with the registry. */
const MOST_UNITS = 128 * UNITS_IN_A_SLICE;

/** Equal runs of the children of `units`, each written as a branch whose digest names the slice. */
export function slicesOf({ count, units }: IndexRoot): [path: string, top: Uint8Array][] {
  const children = 'children' in units && count <= MOST_UNITS ? units.children : [];
  const bits = Math.max(0, Math.ceil(Math.log2(count / UNITS_IN_A_SLICE)));
  const length = Math.min(2 ** bits, children.length);
  const run = children.length / length;
  return Array.from({ length }, (_, at) => {
    const top = utf8(JSON.stringify({ children: children.slice(at * run, (at + 1) * run) }));
    return [deflatedPath(digestOf(top)), top];
  });
}

/** `top` and the nodes below it, level by level. Undefined if one cannot be read. */
export async function sliceUnder(
  top: Uint8Array,
  read: (node: Digest) => Eventually<Uint8Array | undefined>,
): Promise<Uint8Array[] | undefined> {
  const nodes = [top];
  let size = 0;
  for (const node of nodes)
    for (const child of childrenOf(node)) {
      if (size >= PACK_BYTES) return nodes;
      const bytes = await read(child);
      if (!bytes) return undefined;
      nodes.push(bytes);
      size += bytes.length;
    }
  return nodes;
}

/** A slice's nodes, by the digests that their places give them. Nothing is hashed. */
export async function nodesIn(slice?: Uint8Array): Promise<Map<Digest, Uint8Array>> {
  const [[top, ...lines], nodes] = [linesIn(slice), new Map<Digest, Uint8Array>()];
  const below = lines.values();
  const next = (node: Digest): Uint8Array | undefined => {
    const { value } = below.next();
    return value && (nodes.set(node, value), value);
  };
  if (top) await sliceUnder(top, next);
  return nodes;
}

const BRANCH = utf8('{"children":');

/** Leaves are nearly all of a slice, and are not parsed. */
export function isBranch(node: Uint8Array): boolean {
  return BRANCH.every((byte, at) => node[at] === byte);
}

function childrenOf(node: Uint8Array): Digest[] {
  if (!isBranch(node)) return [];
  const { children } = Object(jsonOf(node)) as { children?: unknown };
  return Array.isArray(children) ? children.filter(isDigest) : [];
}
