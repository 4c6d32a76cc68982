import { openDB, type IDBPDatabase } from 'idb';
import type { Cache } from '../client/cache.ts';
import { EVICTED, evictionAt, type Eviction, type Usage } from '../client/eviction.ts';
import { batched } from './batched.ts';

export interface BrowserCache extends Cache {
  /** Forgets every file, root, checkpoint, label and revocation, as if on a first visit. */
  clear(): Promise<void>;
}

const FILES = 'files';
/**
 * Before a path, the key of its `Usage`. A store of their own would take a new version of the
 * database, which 0.2.0 cannot open: it would go on without its memory.
 */
const USAGE = 'usage/';
/** In milliseconds. Uses are written down together and later, so that no read waits for a write. */
const NOTING_DELAY = 1000;
/** Where little is stored among so many paths, a list of its keys is quicker than a read of each. */
const LISTED_FROM = 16;

const below = (start: string): IDBKeyRange => IDBKeyRange.bound(start, `${start}\uffff`);

/**
 * A cache in IndexedDB. Give each registry a `name` of its own to be able to clear it alone. Past
 * `maxSize` bytes, the files used least lately go.
 */
export function browserCache(name = 'grace', { maxSize }: { maxSize?: number } = {}): BrowserCache {
  const [eviction, unnoted] = [evictionAt(maxSize), new Map<string, Usage>()];
  let opening: Promise<IDBPDatabase> | undefined;
  const database = (): Promise<IDBPDatabase> =>
    (opening ??= openDB(name, 1, {
      upgrade: (created) => void created.createObjectStore(FILES),
      terminated: () => (opening = undefined),
    }));
  const read = batched(async (paths: string[]) => {
    const { store } = (await database()).transaction(FILES);
    const [sorted, most] = [paths.toSorted(), 2 * paths.length];
    const range = IDBKeyRange.bound(sorted[0], sorted.at(-1));
    const keys = paths.length >= LISTED_FROM ? await store.getAllKeys(range, most) : undefined;
    const present = keys && keys.length < most ? new Set(keys) : undefined;
    return Promise.all(
      paths.map((path): unknown => present?.has(path) !== false && store.get(path)),
    );
  });
  const write = batched(async (entries: [string, Uint8Array | Usage][]) => {
    const { store, done } = (await database()).transaction(FILES, 'readwrite');
    return Promise.all([...entries.map(([key, value]) => store.put(value, key)), done]);
  });
  const note = async (): Promise<void> => {
    const writes = [...unnoted].map(([path, usage]) => write([USAGE + path, usage]));
    unnoted.clear();
    await Promise.allSettled(writes);
  };
  const touch = (path: string, { length: size }: Uint8Array): void => {
    if (unnoted.size === 0) setTimeout(note, NOTING_DELAY);
    unnoted.set(path, { path, size, used: Date.now() });
  };
  return {
    async read(path) {
      const value = await read(path);
      return value instanceof Uint8Array ? (touch(path, value), value) : undefined;
    },
    async write(path, bytes) {
      // A view would be stored with the whole buffer behind it.
      await write([path, bytes.slice()]);
      touch(path, bytes);
      if (!eviction.isDue(bytes.length)) return;
      await note();
      await sweep(await database(), eviction);
    },
    remove: async (path) => (await database()).delete(FILES, path),
    clear: async () => (unnoted.clear(), (await database()).clear(FILES)),
  };
}

/** One transaction, so that other tabs wait their turn. */
async function sweep(database: IDBPDatabase, eviction: Eviction): Promise<void> {
  const { store, done } = database.transaction(FILES, 'readwrite');
  const drop = async (): Promise<void> => {
    const usages = (await store.getAll(below(USAGE))) as Usage[];
    const noted = new Map(usages.map((usage) => [usage.path, usage]));
    const paths = await Promise.all(EVICTED.map((folder) => store.getAllKeys(below(`${folder}/`))));
    const files: Usage[] = [];
    for (const path of paths.flat() as string[]) {
      // 0.2.0 noted nothing, and a page may close before it has.
      files.push(noted.get(path) ?? { path, size: (await store.get(path))?.length ?? 0, used: 0 });
      if (!noted.delete(path)) await store.put(files.at(-1), USAGE + path);
    }
    const surplus = eviction.surplus(files);
    const keys = [...surplus, ...[...surplus, ...noted.keys()].map((path) => USAGE + path)];
    await Promise.all(keys.map((key) => store.delete(key)));
  };
  await Promise.all([drop(), done]);
}
