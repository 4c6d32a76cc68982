import { sameBytes } from '../bytes/binary.ts';
import type { Digest } from '../fingerprint/digest.ts';
import type { Eventually } from '../store/store.ts';
import { deflatedPath, isDeflated, packPath } from './layout.ts';
import { membersIn, packName, packOf } from './pack.ts';
import { sliceUnder } from './slices.ts';

/** Undefined for bytes that are not deflated. */
export type Inflate = (bytes: Uint8Array, path: string) => Eventually<Uint8Array | undefined>;

/** Whether a file is the pack or the slice that its path names. */
export async function fitsPath(
  path: string,
  bytes: Uint8Array,
  inflate: Inflate,
): Promise<boolean> {
  if (isDeflated(path)) return isSlice(path, await inflate(bytes, path));
  const digests = membersIn(bytes).map(([digest]) => digest);
  // A pack whose units were all revoked is empty, as is whatever is no pack.
  const isListed = digests.length > 0 || sameBytes(bytes, packOf([]));
  return isListed && packPath(packName(digests)) === path;
}

export async function isSlice(path: string, content?: Uint8Array): Promise<boolean> {
  const members = membersIn(content);
  const [name, top] = members[0] ?? [];
  let at = 0;
  const next = (node: Digest) => (members[++at]?.[0] === node ? members[at]![1] : undefined);
  const nodes = top && (await sliceUnder(top, next));
  return nodes?.length === members.length && deflatedPath(name!) === path;
}
