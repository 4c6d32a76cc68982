// Reads a snapshot's packs. They only fill the cache, so a missing or false one costs time and no more.
import { digestOf, type Digest } from '../fingerprint/digest.ts';
import { partsIn } from '../snapshot/crate.ts';
import { isDeflated, packPath, pointerPath } from '../snapshot/layout.ts';
import { guideIn, guideNamedIn, type Guide } from '../snapshot/pack.ts';
import { readBody } from '../store/http.ts';
import type { Source } from '../store/store.ts';
import { REPLY_LIMITS } from '../verify/files.ts';
import { quietly } from './cache.ts';

export function readPacked(host: Source, path: string): Promise<Uint8Array | undefined> {
  return quietly(() =>
    host.read(path, { limit: isDeflated(path) ? REPLY_LIMITS.large : REPLY_LIMITS.file }),
  );
}

export async function readGuide(
  host: Source,
  size: number,
): Promise<(Guide & { name: Digest }) | undefined> {
  const name = guideNamedIn(await readPacked(host, pointerPath(size)));
  if (!name) return undefined;
  const bytes = await readPacked(host, packPath(name));
  const guide = bytes && digestOf(bytes) === name ? guideIn(bytes) : undefined;
  return guide && { ...guide, name };
}

export async function readDeflated(host: Source, path: string): Promise<Uint8Array | undefined> {
  const bytes = await readPacked(host, path);
  return bytes && inflated(bytes, path);
}

/** By path, the parts that a crate has. */
export async function readCrate(host: Source, path: string): Promise<Map<string, Uint8Array>> {
  return new Map(partsIn(await readDeflated(host, path)).filter(([, bytes]) => bytes.length > 0));
}

export function inflated(bytes: Uint8Array, path: string): Promise<Uint8Array | undefined> {
  return quietly(() => {
    const body = new Blob([bytes as BlobPart])
      .stream()
      .pipeThrough(new DecompressionStream('deflate'));
    return readBody({ body }, path, REPLY_LIMITS.large);
  });
}
