import { browserCache, type BrowserCache } from '@grace-protocol/sdk/browser';

const MOST_HELD = 4000;
/** Every read waits behind the writes before it. So past this many objects, the rest wait for a lull. */
const BURST = 64;
const LULL_MS = 250;

/**
 * The browser's cache, with the objects of this visit held in memory, so that a page waits for no disk.
 * An object that is lost can be fetched again. What guards against a rollback cannot, and is waited for.
 */
export function siteCache(name: string): BrowserCache {
  const disk = browserCache(name);
  const [held, unwritten] = [new Map<string, Uint8Array>(), new Map<string, Uint8Array>()];
  let [burst, uses] = [0, 0];
  const flush = (): void => {
    for (const [path, bytes] of unwritten) Promise.resolve(disk.write(path, bytes)).catch(() => {});
    unwritten.clear();
  };
  document.addEventListener('visibilitychange', flush);
  const awaitLull = (before?: number): void => {
    if (uses !== before) return void setTimeout(awaitLull, LULL_MS, uses);
    burst = 0;
    flush();
  };
  const hold = (path: string, bytes?: Uint8Array): boolean => {
    if (!bytes || !path.startsWith('objects/')) return false;
    if (held.size >= MOST_HELD) held.clear();
    uses++;
    return Boolean(held.set(path, bytes));
  };
  return {
    async read(path) {
      const bytes = held.get(path) ?? unwritten.get(path) ?? (await disk.read(path));
      hold(path, bytes);
      return bytes;
    },
    async write(path, bytes) {
      if (!hold(path, bytes)) return disk.write(path, bytes);
      unwritten.set(path, bytes);
      if (burst++ === 0) awaitLull();
      if (burst <= BURST || unwritten.size >= MOST_HELD) flush();
    },
    remove: (path) => (held.delete(path), unwritten.delete(path), disk.remove(path)),
    clear: () => (held.clear(), unwritten.clear(), disk.clear()),
  };
}
