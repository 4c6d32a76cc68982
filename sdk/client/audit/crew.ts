import type { Digest } from '../../fingerprint/digest.ts';
import type { Standing } from '../../governance/standing.ts';
import { issuesOf } from '../../issues/issue.ts';
import { objectPath } from '../../snapshot/layout.ts';
import type { Folder } from '../../store/store.ts';
import type { Ahead } from '../../verify/audit.ts';
import type { Examined } from '../../verify/examine.ts';

/** One kind of check, shared out among threads. */
export interface Share<Item, Result> {
  add(item: Item): void;
  /**
   * Every item, in any order, with a result if it passed. The caller checks the others again itself,
   * so a fault is worded by one thread, and a thread that dies costs only time.
   */
  results(): AsyncIterable<[Item, Result | undefined][]>;
}

/** Other threads that read the same snapshot as an audit does. */
export interface Crew {
  units: Share<Standing, Examined>;
  objects: Share<Digest, true>;
  /** `filesBeside`, if a thread could list them. */
  listing(objects: readonly Digest[]): Promise<string[] | undefined>;
  /** The packs that passed, if a thread could check them. */
  packs(): Promise<string[] | undefined>;
  dismiss(): void;
}

/** A crew at work for one audit. */
export interface Shift extends Ahead {
  /** The units that it vouches for. They are too many to be worth a set of their paths. */
  passed: Digest[];
  /** Begun when the units are done: the threads have time to spare while the index is rebuilt. */
  packs?: Promise<string[] | undefined>;
  listing?: Promise<string[] | undefined>;
}

/** Every file of a folder but those of these objects. */
export async function filesBeside(folder: Folder, objects: readonly Digest[]): Promise<string[]> {
  const known = new Set(objects.map(objectPath));
  return (await folder.list('')).filter((path) => !known.has(path));
}

/** `read` gains the paths of the index's files that the crew vouches for. */
export function shiftOf(
  crew: Crew,
  read: Set<string>,
  progress?: (task: string, done: number, total: number) => void,
): Shift {
  let [published, shared] = [undefined as Iterator<Standing> | undefined, 0];
  const shift: Shift = {
    passed: [],
    applied({ publications }) {
      // A map's iterator sees what is added later, so the crew starts while the replay goes on.
      published ??= publications.values();
      for (; shared < publications.size; shared++) crew.units.add(published.next().value);
    },
    emitted: (digest) => crew.objects.add(digest),
    async units(total, keep) {
      for await (const batch of crew.units.results()) {
        for (const [{ uri, fingerprint, state }, examined] of batch) {
          if (!examined || state === 'tombstoned') continue;
          try {
            keep(uri, examined);
            shift.passed.push(fingerprint);
          } catch (error) {
            issuesOf(error);
          }
        }
        progress?.('Checking units', shift.passed.length, total);
      }
      [shift.packs, shift.listing] = [crew.packs(), crew.listing(shift.passed)];
    },
    async objects(all) {
      for await (const batch of crew.objects.results())
        for (const [digest, passed] of batch)
          if (passed && all.delete(digest)) read.add(objectPath(digest));
      return [...all];
    },
  };
  return shift;
}
