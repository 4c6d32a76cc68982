import { sameBytes } from '../../bytes/binary.ts';
import { exactText } from '../../bytes/text.ts';
import { digestOf, type Digest } from '../../fingerprint/digest.ts';
import { memberOf, type Json } from '../../fingerprint/json.ts';
import { isNewer, jsonOf } from '../../schema/shape.ts';
import { cratePath, packShelf, partsIn, pathsOn, sliceShelf } from '../../snapshot/crate.ts';
import { deflatedPath, isDeflated, packPath, pointerPath } from '../../snapshot/layout.ts';
import {
  guideIn,
  guideNamedIn,
  membersIn,
  packName,
  packOf,
  type Guide,
} from '../../snapshot/pack.ts';
import { hasGuide, PACK_FORMAT, PACKED_POLICIES_FROM, pointerOf } from '../../snapshot/pack.ts';
import { sliceUnder } from '../../snapshot/slices.ts';
import type { Eventually, Folder, Source } from '../../store/store.ts';
import type { Audit } from '../../verify/audit.ts';
import { isPage, readContent, REPLY_LIMITS, tampered } from '../../verify/files.ts';
import { inflated, readPacked } from '../packs.ts';

/** Each pack must be what its name says, but a snapshot is whole without any. Gives those that are there. */
export async function checkPacks(
  source: Source,
  { head, each }: Audit,
  ahead?: Promise<string[] | undefined>,
): Promise<string[]> {
  const [{ size }, { policies }, found] = [head.checkpoint, head.index, [] as string[]];
  // No client follows a pointer of a later format, so it and its packs are outside the audit.
  const isLater = (path: string, bytes: Uint8Array): boolean =>
    path === pointerPath(size) && isNewer(memberOf(jsonOf(bytes) as Json, 'format'), PACK_FORMAT);
  const check = async (path: string, isSound: (bytes: Uint8Array) => unknown): Promise<void> => {
    const bytes = await readPacked(source, path);
    if (!bytes || isPage(bytes) || isLater(path, bytes)) return;
    found.push(path);
    if (!(await isSound(bytes))) tampered(path, 'is not the pack that its name says');
  };
  const deflated = size >= PACKED_POLICIES_FROM ? [deflatedPath(policies)] : [];
  await each('Checking packs', deflated, (path) =>
    check(path, async (bytes) => digestOf((await inflated(bytes, path)) ?? '') === policies),
  );
  let packs: Guide['packs'] = [];
  await each('Checking packs', hasGuide(size, head.index) ? [pointerPath(size)] : [], (path) =>
    check(path, async (bytes) => {
      const name = guideNamedIn(bytes);
      if (!name || exactText(bytes) !== pointerOf(name)) return false;
      const guide = guideIn(
        await readContent(head.source, packPath(name), name, REPLY_LIMITS.large),
      );
      packs = guide?.packs ?? [];
      return guide;
    }),
  );
  const sound = new Set(await ahead);
  const paths = pathsOn([packShelf({ packs }), sliceShelf(head.index)]);
  await each('Checking packs', paths, (path) =>
    sound.has(path) ? found.push(path) : check(path, (bytes) => isPack(source, path, bytes)),
  );
  return found;
}

type Inflate = (bytes: Uint8Array, path: string) => Eventually<Uint8Array | undefined>;

async function isPack(
  source: Source,
  path: string,
  bytes: Uint8Array,
  inflate: Inflate = inflated,
): Promise<boolean> {
  const contentOf: Inflate = (stored, name) => (isDeflated(name) ? inflate(stored, name) : stored);
  const content = await contentOf(bytes, path);
  const parts = partsIn(content);
  if (parts.length === 0) return isList(path, content);
  if (cratePath(parts.map(([part]) => part)) !== path) return false;
  for (const [part, copy] of parts.filter(([, { length }]) => length > 0)) {
    // The file of that name has a check of its own.
    const own = await readPacked(source, part);
    if (!(own && sameBytes(own, copy)) && !(await isList(part, await contentOf(copy, part))))
      return false;
  }
  return true;
}

async function isList(path: string, content?: Uint8Array): Promise<boolean> {
  if (isDeflated(path)) return isSlice(content, path);
  const digests = membersIn(content).map(([digest]) => digest);
  // A pack whose units were all revoked is empty, as is whatever is no pack.
  const isListed = digests.length > 0 || sameBytes(content!, packOf([]));
  return isListed && packPath(packName(digests)) === path;
}

async function isSlice(bytes: Uint8Array | undefined, path: string): Promise<boolean> {
  const members = membersIn(bytes);
  const [name, top] = members[0] ?? [];
  let at = 0;
  const next = (node: Digest) => (members[++at]?.[0] === node ? members[at]![1] : undefined);
  const nodes = top && (await sliceUnder(top, next));
  return nodes?.length === members.length && deflatedPath(name!) === path;
}

/** The paths of a folder's packs that pass, for another thread to work out `ahead`. */
export async function soundPacks(folder: Folder, inflate: Inflate): Promise<string[]> {
  const sound: string[] = [];
  for (const path of await folder.list('packs')) {
    const bytes = await readPacked(folder, path);
    if (bytes && (await isPack(folder, path, bytes, inflate))) sound.push(path);
  }
  return sound;
}
