// The entry point of an audit's other threads. The command's build makes it `audit-thread.js`.
import { parentPort, workerData } from 'node:worker_threads';
import { performerIn, take, type Job } from './jobs.ts';
import { toWire } from './wire.ts';

const perform = performerIn(workerData as string);
let queue = Promise.resolve();

parentPort?.on('message', ([id, job]: [number, Job]) => {
  queue = queue.then(async () => {
    if (take(job)) parentPort?.postMessage([id, toWire(job.kind, await perform(job))]);
  });
});
