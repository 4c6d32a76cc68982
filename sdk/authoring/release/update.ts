// A place that this machine has filled before needs only what the seals since have changed.
import { parseCheckpoint } from '../../log/checkpoint.ts';
import { compareIndexes } from '../../snapshot/index-compare.ts';
import { objectPath } from '../../snapshot/layout.ts';
import type { Source, Store } from '../../store/store.ts';
import { forget, keep, recall, type LogSource } from '../tree/log-cache.ts';
import { extendsHead } from '../tree/log-hash.ts';
import type { SignedLog } from '../tree/sealed-log.ts';
import type { Progress } from '../tree/tree.ts';
import { buildSnapshot, writeRest, writeUnit, type Built, type Writing } from './build.ts';
import { packChanges, writePacks } from './packs.ts';
import { objectIn, sealedIndex, withNodes } from './sealed-index.ts';

/** Where a snapshot goes. */
export interface Destination extends Source {
  /** By this it is known again. Without one, it is written whole each time. */
  name?: string;
  /** The checkpoint that it holds. */
  note?: Uint8Array;
}

export interface Update {
  built: Built;
  /** How many files of the snapshot were taken to be there already. */
  untouched: number;
  /** The files that it no longer has, unless they were just written. Undefined when every file was written. */
  stale?: string[];
  /** Call it when the destination has all that was written, and nothing that was revoked. */
  finish(): Promise<void>;
}

/** The checkpoint and the tiles are written each time. */
const mayStay = (path: string): boolean => /^(objects|blobs|packs)\//.test(path);

/** `buildSnapshot`, less what the destination is known to have. `onWhole` is told before it is all. */
export async function updateSnapshot(
  source: LogSource,
  log: SignedLog,
  destination: Destination,
  write: Store['write'],
  progress?: Progress,
  onWhole?: () => Promise<void>,
): Promise<Update> {
  const fact = `built ${destination.name}` as const;
  let written = 0;
  const counting: Store['write'] = (path, bytes) => {
    if (mayStay(path)) written++;
    return write(path, bytes);
  };
  const whole = async (): Promise<Omit<Update, 'finish'>> => {
    await forget(source, fact);
    await onWhole?.();
    return { built: await buildSnapshot(source, counting, progress, log), untouched: 0 };
  };
  const known = destination.name ? await recall(source, fact, log.entries) : undefined;
  const update =
    (known && (await writeChanges(source, log, destination, known, counting))) ?? (await whole());
  const { built, untouched } = update;
  return {
    ...update,
    async finish() {
      if (!destination.name || built.issues.length > 0) return;
      // Only a registry that is large enough has an index in the cache.
      if (await recall(source, 'indexed', log.entries))
        await keep(source, fact, log.checkpoint, [built.units, written + untouched]);
    },
  };
}

/** Undefined, with nothing written, where that will not do. */
async function writeChanges(
  source: LogSource,
  log: SignedLog,
  destination: Destination,
  { size, counts: [units = 0, files = 0] }: { size: number; counts: number[] },
  write: Store['write'],
): Promise<Omit<Update, 'finish'> | undefined> {
  const [{ entries }, head] = [log, parseCheckpoint(destination.note)];
  if (head?.size !== size || !extendsHead(entries, head)) return undefined;
  const [from, to] = [entries[size - 1]!.digest, entries.at(-1)!.digest];
  // A checkpoint alone, as in a folder that was half emptied, shows nothing.
  if (!(await objectIn([destination], from))) return undefined;
  const index = await sealedIndex(source, log);
  const changes = await withNodes([...index, destination], (load) =>
    compareIndexes(from, to, load),
  );
  // Whether another unit shares a revoked one's attachment is known only by reading them all.
  if (!changes || changes.revokes) return undefined;
  const added = await Promise.all(changes.added.map((digest) => objectIn(index, digest)));
  if (added.includes(undefined)) return undefined;
  const packs = await packChanges(destination, log, index, changes.published, size);
  if (!packs) return undefined;
  const writing: Writing = { source, log, write, blobs: new Map() };
  for (const unit of changes.published) await writeUnit(writing, unit);
  for (const [at, digest] of changes.added.entries()) await write(objectPath(digest), added[at]!);
  await writePacks(writing, packs);
  const stale = [...changes.stale.map(objectPath), ...packs.stale];
  return {
    built: { ...(await writeRest(writing, size)), units: units + changes.published.length },
    untouched: files - stale.length,
    stale,
  };
}
