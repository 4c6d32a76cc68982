import { inflateSync, type Inflate } from 'node:zlib';
import { filesBeside } from '../../client/audit/crew.ts';
import { soundPacks } from '../../client/audit/packs.ts';
import { loadBlake3 } from '../../fingerprint/digest.ts';
import { checkObject, examineUnit } from '../../verify/examine.ts';
import { REPLY_LIMITS } from '../../verify/files.ts';
import { directoryStore, fleetingSource } from '../directory.ts';

/** Each kind of work on a snapshot, for one item. An item is a line of text, which is cheap to send. */
function workIn(directory: string) {
  const [folder, source] = [directoryStore(directory), fleetingSource(directory)];
  return {
    units(line: string) {
      const gap = line.indexOf(' ');
      return examineUnit(source, { uri: line.slice(0, gap), fingerprint: line.slice(gap + 1) });
    },
    objects: (digest: string) => checkObject(source, digest),
    packs: () => soundPacks(folder, inflate),
    listing: (line: string) => filesBeside(folder, line ? line.split(' ') : []),
  };
}

/** A `DecompressionStream` would wait for a free core after every 16 KB. */
function inflate(bytes: Uint8Array): Uint8Array | undefined {
  const options = { info: true, chunkSize: 2 ** 20, maxOutputLength: REPLY_LIMITS.large };
  try {
    const made = inflateSync(bytes, options) as unknown as { buffer: Buffer; engine: Inflate };
    return made.engine.bytesWritten === bytes.length ? made.buffer : undefined;
  } catch {
    return undefined;
  }
}

export interface Job {
  kind: keyof ReturnType<typeof workIn>;
  lines: string;
  /** Shared between threads: zero until one of them takes the job. */
  taken: Int32Array;
}

/** A result for each item that did not fail in any way. Only one job of units or objects may run at a time. */
export type Perform = (job: Job) => Promise<unknown[]>;

export function newJob(kind: Job['kind'], lines: string[]): Job {
  return { kind, lines: lines.join('\n'), taken: new Int32Array(new SharedArrayBuffer(4)) };
}

/** True for the first thread that asks, and for no other. */
export function take({ taken }: Job): boolean {
  return Atomics.exchange(taken, 0, 1) === 0;
}

export function performerIn(directory: string): Perform {
  const work = workIn(directory);
  return async ({ kind, lines }) => {
    await loadBlake3();
    const results: unknown[] = [];
    for (const line of lines.split('\n')) {
      try {
        results.push(await work[kind](line));
      } catch {
        results.push(undefined);
      }
    }
    return results;
  };
}
