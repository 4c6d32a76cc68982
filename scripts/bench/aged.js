// Registries that `history.js` writes: one that has aged, and one that is very large.
import { join } from 'node:path';
import { clientCosts } from './client.js';
import { AGED_NAME, WITHOUT_IMPORTS } from './generate.js';
import { GRACE, here, median, timed } from './measure.js';

/** Node's own limit is 4 GB at most, which a million units pass. */
const HEAP = '--max-old-space-size=16000';

const env = { PATH: process.env.PATH };

/** Returns its root. */
export function writeSnapshot(snapshot, kind, amount) {
  console.error(`  ${kind}, ${amount}`);
  const script = [HEAP, '--import', 'tsx', here('history.js'), kind, snapshot, String(amount)];
  return timed(script, { env, cwd: here('.') }).printed.trim();
}

async function measure(snapshot, kind, amount, reference, repeats) {
  const root = writeSnapshot(snapshot, kind, amount);
  const audit = median(repeats, () =>
    timed([HEAP, GRACE, 'audit', snapshot, '--root', root], { env }),
  );
  const get = median(repeats, () => timed([here('get.js'), snapshot, root, reference], { env }));
  const { rounds, requests, gzipped } = (await clientCosts(snapshot, root, reference)).first;
  return {
    'audit: seconds': audit.seconds,
    'audit: peak MB': audit.megabytes,
    'First get, as a process: seconds': get.seconds,
    'First get, as a process: peak MB': get.megabytes,
    'First get: round trips': rounds,
    'First get: requests': requests,
    'First get: KB, gzipped': gzipped / 1000,
  };
}

const shown = (figure) => Number(figure.toFixed(figure < 100 ? 2 : 0));

export async function measureAged(folder, repeats) {
  const at = (tenths) =>
    measure(join(folder, String(tenths)), 'aged', tenths, `${AGED_NAME}:production`, repeats);
  const [young, old] = [await at(1), await at(10)];
  return [
    ['Aged', 'A tenth of the history', 'All of it', 'Ratio'],
    ...Object.entries(old).map(([name, figure]) => [
      name,
      ...[young[name], figure, figure / young[name]].map(shown),
    ]),
  ];
}

export async function measureLarge(folder, size) {
  const figures = await measure(folder, 'large', size, WITHOUT_IMPORTS, 1);
  return [
    [`${size.toLocaleString('en')} units`, 'Measured'],
    ...Object.entries(figures).map(([name, figure]) => [name, shown(figure)]),
  ];
}
