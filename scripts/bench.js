// Prints the tables of docs/performance.md.
//   npm run bench [-- <part>... --sizes 1000,10000 --units 1000000 --real folder --repeats n --keep]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildPackageIfNeeded, EXAMPLE, installIfNeeded } from './steps.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '1000,10000,100000' },
    units: { type: 'string', default: '1000000' },
    real: { type: 'string' },
    repeats: { type: 'string', default: '3' },
    keep: { type: 'boolean' },
  },
});
const [repeats, sizes] = [Number(values.repeats), values.sizes.split(',').map(Number)];
installIfNeeded();
buildPackageIfNeeded();
const { measureAged, measureLarge } = await import('./bench/aged.js');
const { bundleSize } = await import('./bench/client.js');
const { measureDrafts } = await import('./bench/drafts.js');
const { measureEvaluation } = await import('./bench/evaluation.js');
const { GRACE, here, median, ratio, timed } = await import('./bench/measure.js');
const { measurePython } = await import('./bench/python.js');
const { measureRegistry } = await import('./bench/registry.js');
const { measureSite } = await import('./bench/site.js');
const { sizeTables } = await import('./bench/sizes.js');
const { measureTracking, TRACKED_FILES } = await import('./bench/tracking.js');

async function inFolder(name, work) {
  const folder = mkdtempSync(join(tmpdir(), `grace-bench-${name}-`));
  console.error(`${name}, in ${folder}`);
  try {
    return await work(folder);
  } finally {
    if (!values.keep) rmSync(folder, { recursive: true, force: true });
  }
}

/** Each part gives its tables. */
const PARTS = {
  async sizes() {
    const results = [];
    for (const size of sizes)
      results.push(await inFolder(size, (folder) => measureRegistry(folder, size, repeats)));
    return sizeTables(results);
  },
  async site() {
    if (!values.real) return (console.error('The site is left out: it needs --real.'), []);
    const real = resolve(process.env.INIT_CWD ?? '.', values.real);
    return [
      await inFolder('site', (folder) =>
        measureSite(folder, real, sizes.at(-1), Math.max(5, repeats)),
      ),
    ];
  },
  aged: async () => [await inFolder('aged', (folder) => measureAged(folder, repeats))],
  drafts: async () => [await inFolder('drafts', measureDrafts)],
  tracking() {
    const { status, check, untracked } = measureTracking(Math.max(5, repeats));
    const runs = Object.entries({ 'check, nothing tracked': untracked, status, check });
    const files = `${TRACKED_FILES.toLocaleString('en')} tracked files`;
    const rows = runs.map(([name, run]) => [name, run.seconds.toFixed(2), ratio(run, untracked)]);
    return [[[files, 'Seconds', 'Against check without them'], ...rows]];
  },
  eval: async () => [await measureEvaluation()],
  async client() {
    const rows = ['warm.js', 'guard.js'].flatMap((file) =>
      JSON.parse(timed(['--expose-gc', here(file)]).printed),
    );
    const bytes = `${(await bundleSize()).toLocaleString('en')} bytes`;
    return [[['The client', 'Measured'], ...rows, ['Bundled and gzipped', bytes]]];
  },
  python: async () => [await inFolder('python', measurePython)],
  start() {
    // A setting such as NODE_EXTRA_CA_CERTS slows every start alike, which would flatter the ratios.
    const env = { PATH: process.env.PATH };
    const started = (...args) => median(21, () => timed(args, { bare: true, env }));
    const bare = started('-e', '0');
    const rows = [
      ['Bare Node', `${Math.round(bare.seconds * 1000)} ms`],
      ['grace --version', ratio(started(GRACE, '--version'), bare)],
      ['grace check of the example registry', ratio(started(GRACE, '-C', EXAMPLE, 'check'), bare)],
    ];
    return [[['Starting', 'Measured'], ...rows]];
  },
  large: async () => [
    await inFolder('large', (folder) => measureLarge(folder, Number(values.units))),
  ],
};

const names = Object.keys(PARTS);
const unknown = positionals.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no part ${unknown}. The parts: ${names.join(', ')}.`);
  process.exit(2);
}
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of positionals.length > 0 ? positionals : names.filter((one) => one !== 'large'))
  for (const [head, ...rows] of await PARTS[name]()) {
    const lines = [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
    console.log(`\n${lines.join('\n')}`);
  }
