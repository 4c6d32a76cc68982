import { hexOf, type Digest } from '../fingerprint/digest.ts';
import { refuseNewer } from '../schema/shape.ts';

const LOG_FORMAT = 'grace/log/v1';

/** The only data file of a snapshot that ever changes. */
export const CHECKPOINT_PATH = 'checkpoint';

/** Drafts for the site to show as unverified. It is no data file: nothing signs it. */
export const PREVIEW_PATH = 'preview.json';

/** What other installers read. Nothing signs it either. `SKILLS_MAKER` marks an index as Grace's. */
export const SKILLS_FOLDER = '.well-known/agent-skills';
export const SKILLS_INDEX_PATH = '.well-known/agent-skills/index.json';
export const SKILLS_MAKER = 'grace';

export function skillPath(digest: Digest, ending: 'md' | 'zip'): string {
  return `${SKILLS_FOLDER}/${hexOf(digest)}.${ending}`;
}

function fanOut(digest: Digest): string {
  const hex = hexOf(digest);
  return `${hex.slice(0, 2)}/${hex.slice(2)}`;
}

/** A unit, an event or a part of the index, as canonical JSON. The ending makes hosts compress it. */
export function objectPath(digest: Digest): string {
  return `objects/${fanOut(digest)}.json`;
}

/** An attachment or a `choco://` document. It has no ending, so that no host serves it as a page. */
export function blobPath(digest: Digest): string {
  return `blobs/${fanOut(digest)}`;
}

/** Names the guide to the packs of the checkpoint of that size. */
export function pointerPath(size: number): string {
  return `packs/${size}.json`;
}

/** A pack or a guide. */
export function packPath(name: Digest): string {
  return `packs/${hexOf(name)}.json`;
}

/** The policies, a slice of the index, or a crate. */
export function deflatedPath(name: Digest): string {
  return `packs/${hexOf(name)}.zz`;
}

export function isDeflated(path: string): boolean {
  return path.endsWith('.zz');
}

export function isPackPath(path: string): boolean {
  return /^packs\/(\d+\.json|[0-9a-f]{64}\.(json|zz))$/.test(path);
}

export function isDataPath(path: string): boolean {
  return path === CHECKPOINT_PATH || /^(objects|blobs|tile)\//.test(path) || isPackPath(path);
}

/** The checkpoint's first line and its key's name. The root in it ties a signature to one registry. */
export function originOf(root: Digest): string {
  return `${LOG_FORMAT}/${hexOf(root)}`;
}

/** Only when origin and key name agree, so that one damaged byte is still reported as damage. */
export function refuseNewerLog(note: string, file: string): void {
  refuseNewer(/^(grace\/log\/v\d+)\/[^]*\n— \1\//.exec(note)?.[1], LOG_FORMAT, file);
}
