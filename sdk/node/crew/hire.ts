import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setImmediate as turn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Crew, Share } from '../../client/audit/crew.ts';
import { newJob, performerIn, take, type Job, type Perform } from './jobs.ts';
import { fromWire } from './wire.ts';

/** Beside every other file of the built command. */
export const THREAD_FILE = 'audit-thread.js';

/** A thread has to start and warm up, which a small audit would not repay. */
const UNITS_FOR_A_THREAD = 4000;
/** Beyond this, the first thread's own work decides the time. */
const MOST_THREADS = 3;
const ITEMS_IN_A_JOB = { units: 256, objects: 32 };

/** A job that a thread has been told of, and may or may not have taken. */
interface Offer {
  job: Job;
  /** Set when the thread has answered or died. */
  results?: unknown[];
  settled: Promise<void>;
}

/** For the audit of a large folder. Without a core to spare, the caller does every job itself. */
export function hireCrew(path: string, units: number): Crew | undefined {
  const threads = Math.min(availableParallelism() - 1, units / UNITS_FOR_A_THREAD, MOST_THREADS);
  if (units < UNITS_FOR_A_THREAD || !statSync(path).isDirectory()) return undefined;
  try {
    return crewOf(path, Math.floor(threads), new URL(THREAD_FILE, import.meta.url));
  } catch {
    // Node's permission model may forbid threads.
    return undefined;
  }
}

export function crewOf(directory: string, size: number, entry: URL): Crew {
  const perform = performerIn(directory);
  const threads = Array.from({ length: size }, () => startThread(entry, directory));
  let offers = 0;
  const offer = (job: Job): Offer =>
    threads[offers++ % size]?.offer(job) ?? { job, settled: Promise.resolve() };
  const pathsFrom = async (kind: Job['kind'], line: string) => {
    const made = offer(newJob(kind, [line]));
    await made.settled;
    return (made.results ?? (await perform(made.job)))[0] as string[] | undefined;
  };
  return {
    units: share('units', ({ uri, fingerprint }) => `${uri} ${fingerprint}`, offer, perform),
    objects: share('objects', (digest) => digest, offer, perform),
    listing: (objects) => pathsFrom('listing', objects.join(' ')),
    packs: () => pathsFrom('packs', ''),
    dismiss: () => threads.forEach(({ worker }) => void worker.terminate()),
  };
}

function startThread(entry: URL, directory: string): { worker: Worker; offer(job: Job): Offer } {
  const worker = new Worker(entry, { workerData: directory });
  const answers: ((results: unknown[]) => void)[] = [];
  let gone = false;
  worker.on('message', ([id, results]: [number, unknown[]]) => answers[id]?.(results));
  worker.on('error', () => {});
  worker.on('exit', () => {
    gone = true;
    for (const answer of answers) answer([]);
  });
  const offer = (job: Job): Offer => {
    const made: Offer = { job, settled: Promise.resolve() };
    if (gone) return { ...made, results: [] };
    made.settled = new Promise((resolve) => {
      const id = answers.push((results) => ((made.results ??= results), resolve())) - 1;
      worker.postMessage([id, job]);
    });
    return made;
  };
  return { worker, offer };
}

/** The threads work from the first job, and the caller from the last, until they meet. */
function share<Item, Result>(
  kind: keyof typeof ITEMS_IN_A_JOB,
  lineOf: (item: Item) => string,
  offer: (job: Job) => Offer,
  perform: Perform,
): Share<Item, Result> {
  const queue: [Item[], Offer][] = [];
  let waiting: Item[] = [];
  const send = (): void => {
    if (waiting.length > 0) queue.push([waiting, offer(newJob(kind, waiting.map(lineOf)))]);
    waiting = [];
  };
  const paired = (items: Item[], results: unknown[] = []): [Item, Result | undefined][] =>
    items.map((item, at) => [item, results[at] as Result | undefined]);
  return {
    add: (item) => void (waiting.push(item) === ITEMS_IN_A_JOB[kind] && send()),
    async *results() {
      send();
      while (queue.length > 0) {
        const [items, offered] = queue[0]![1].results ? queue.shift()! : queue.pop()!;
        if (!offered.results && take(offered.job)) {
          yield paired(items, await perform(offered.job));
          // Lets the threads' answers in.
          await turn();
        } else {
          await offered.settled;
          yield paired(items, fromWire(kind, offered.results!.splice(0)));
        }
      }
    },
  };
}
