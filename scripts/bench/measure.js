import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onPath } from '../../sdk/testing/programs/install.js';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const GRACE = here('../../dist/grace.js');

/** Without taskset, a process cannot be held to one core, and those figures are left out. */
export const CAN_PIN = Boolean(onPath('taskset'));

/** Runs Node to its end. Returns the wall time, the peak memory and what it printed. */
export function timed(args, { cwd, env, oneCore = false, bare = false, mayFail = false } = {}) {
  const node = [process.execPath, ...(bare ? [] : ['--require', here('peak.cjs')]), ...args];
  const [program, ...rest] = oneCore ? ['taskset', '-c', '0', ...node] : node;
  const start = performance.now();
  const ran = spawnSync(program, rest, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (ran.status !== 0 && !mayFail)
    throw new Error(`${args.join(' ')} failed:\n${ran.stderr}${ran.stdout.subarray(0, 2000)}`);
  return { seconds, megabytes: Number(ran.output[3]) / 1024, printed: String(ran.stdout) };
}

/** The run with the median time. */
export function median(times, run) {
  const runs = Array.from({ length: times }, (_, i) => run(i));
  return runs.sort((a, b) => a.seconds - b.seconds)[Math.floor(times / 2)];
}

/** The same for each of several runs. They take turns, so that a slow minute is slow for all. */
export function medians(times, round) {
  const rounds = Array.from({ length: times }, (_, i) => round(i));
  const names = Object.keys(rounds[0]);
  return Object.fromEntries(names.map((name) => [name, median(times, (i) => rounds[i][name])]));
}

export const ratio = (a, b) => (a && b ? `${(a.seconds / b.seconds).toFixed(1)}×` : '');
