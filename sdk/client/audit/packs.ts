import { sameBytes } from '../../bytes/binary.ts';
import { exactText } from '../../bytes/text.ts';
import { digestOf } from '../../fingerprint/digest.ts';
import { memberOf, type Json } from '../../fingerprint/json.ts';
import { isNewer, jsonOf } from '../../schema/shape.ts';
import { cratePath, packShelf, partsIn, pathsOn, sliceShelf } from '../../snapshot/crate.ts';
import { deflatedPath, isDeflated, packPath, pointerPath } from '../../snapshot/layout.ts';
import { fitsPath, isSlice, type Inflate } from '../../snapshot/pack-check.ts';
import { guideIn, guideNamedIn, type Guide } from '../../snapshot/pack.ts';
import { hasGuide, PACK_FORMAT, PACKED_POLICIES_FROM, pointerOf } from '../../snapshot/pack.ts';
import type { Folder, Source } from '../../store/store.ts';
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
  const check = async (path: string, passes: (bytes: Uint8Array) => unknown): Promise<void> => {
    const bytes = await readPacked(source, path);
    if (!bytes || isPage(bytes) || isLater(path, bytes)) return;
    found.push(path);
    if (!(await passes(bytes))) tampered(path, 'is not the pack that its name says');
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
    sound.has(path)
      ? found.push(path)
      : check(path, (bytes) => isSound(source, path, bytes, inflated)),
  );
  return found;
}

/** For a pack, a slice or a crate. */
async function isSound(
  source: Source,
  path: string,
  bytes: Uint8Array,
  inflate: Inflate,
): Promise<boolean> {
  if (!isDeflated(path)) return fitsPath(path, bytes, inflate);
  const content = await inflate(bytes, path);
  const parts = partsIn(content);
  if (parts.length === 0) return isSlice(path, content);
  if (cratePath(parts.map(([part]) => part)) !== path) return false;
  for (const [part, copy] of parts.filter(([, { length }]) => length > 0)) {
    // The file of that name has a check of its own, unless it is a host's page.
    const own = await readPacked(source, part);
    if (own && !isPage(own) && sameBytes(own, copy)) continue;
    if (!(await fitsPath(part, copy, inflate))) return false;
  }
  return true;
}

/** The paths of a folder's packs that pass, for another thread to work out `ahead`. */
export async function soundPacks(folder: Folder, inflate: Inflate): Promise<string[]> {
  const sound: string[] = [];
  for (const path of await folder.list('packs')) {
    const bytes = await readPacked(folder, path);
    if (bytes && (await isSound(folder, path, bytes, inflate))) sound.push(path);
  }
  return sound;
}
