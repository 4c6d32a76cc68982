// One registry that is just large enough for crates of both kinds, from its build to its readers.
import { deflateSync, inflateSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { publish } from '../authoring/approval/publish.ts';
import { buildInto } from '../authoring/release/output.ts';
import { loadTree } from '../authoring/tree/tree.ts';
import { looseText, utf8 } from '../bytes/text.ts';
import { digestOf } from '../fingerprint/digest.ts';
import { parseCheckpoint } from '../log/checkpoint.ts';
import { bucketAddress } from '../node/s3/address.ts';
import { openBucket } from '../node/s3/bucket.ts';
import { deploy } from '../node/s3/deploy.ts';
import { crateOf, packShelf, partsIn, sliceShelf } from '../snapshot/crate.ts';
import { isDeflated, isPackPath } from '../snapshot/layout.ts';
import { memoryStore } from '../store/memory.ts';
import { forgery } from '../testing/forgery.ts';
import { testRegistry, uri } from '../testing/registry.ts';
import { describeReleased } from '../testing/released.ts';
import { steppedHost } from '../testing/round-trips.js';
import { fakeBucket, S3_CREDENTIALS } from '../testing/s3.ts';
import { audit } from './audit/audit.ts';
import { checkPacks } from './audit/packs.ts';
import { openRegistry } from './registry.ts';
import { readGuide } from './packs.ts';

const [DEEP, SHALLOW, SUPPLIES] = ['dev/task/deep', 'dev/task/shallow', 9 * 32];
const supply = (n) => `core/supply/s${n}`;

const [tree, cached, out] = [new Map(), new Map(), new Map()];
const store = { ...memoryStore(tree), cache: { ...memoryStore(cached), build: 'one', least: 0 } };
const build = () => buildInto(store, { ...memoryStore(out), name: 'out' }, new Map());
let registry, root, files, head, shelves, crates, expected;

async function publishAll(names) {
  const around = await loadTree(store, { around: names });
  await publish(around, names.map(uri), await registry.actor('approver'));
}

/** A pack's worth. Supply `n` imports the two at about twice its number, so s0 rests on all the rest. */
async function addSupplies(from, end = Math.max(SUPPLIES, from + 32)) {
  const numbers = Array.from({ length: 32 }, (_, n) => from + n);
  for (const n of numbers) {
    const imports = [2 * n + 1, 2 * n + 2].filter((below) => below < end).map(supply);
    await registry.add(supply(n), imports.length > 0 ? { imports } : {});
  }
  await publishAll(numbers.map(supply));
}

beforeAll(async () => {
  registry = await testRegistry({ store });
  for (let from = SUPPLIES - 32; from >= 0; from -= 32) await addSupplies(from);
  await registry.add(DEEP, { imports: [supply(0)] });
  await registry.add(SHALLOW, { imports: [supply(20)] });
  for (let n = 0; n < 16_100; n++) await registry.add(`dev/task/t${n}`);
  await registry.publish();
  await registry.seal();
  await build();
  [root, files] = [registry.root, new Map(out)];
  const { index } = await forgery(files);
  head = {
    index,
    checkpoint: parseCheckpoint(files.get('checkpoint')),
    source: memoryStore(files),
  };
  shelves = [sliceShelf(index), packShelf(await readGuide(head.source, head.checkpoint.size))];
  crates = shelves.flatMap((shelf) => shelf.crates.map(([path]) => path));
  expected = (await (await openRegistry(head.source, { root })).get(DEEP)).render();
});

async function firstGet(snapshot, reference = DEEP, sdk = { openRegistry }) {
  const { fetch, costOf } = steppedHost((path) => snapshot.get(path));
  let result;
  const cost = await costOf(async () => {
    const opened = await sdk.openRegistry('http://127.0.0.1/', { root, fetch, timeout: Infinity });
    result = (await opened.get(reference)).render();
  });
  return { ...cost, result };
}

const without = (paths) => new Map([...files].filter(([path]) => !paths.includes(path)));
const partsOn = () => shelves.flatMap(({ paths }) => paths);

async function packFaults(snapshot) {
  const faults = [];
  const each = async (_, items, check) => {
    for (const item of items)
      await Promise.resolve(check(item)).catch(({ issues }) => faults.push(issues[0].file));
  };
  await checkPacks(memoryStore(snapshot), { head, each });
  return faults;
}

it('bring all that a deep unit needs, in the place of their parts', async () => {
  const { result, rounds, requests, paths } = await firstGet(files);
  expect(result).toEqual(expected);
  expect(shelves.map((shelf) => [shelf.paths.length, shelf.crates.length])).toEqual([
    [16, 8],
    [9, 1],
  ]);
  expect(paths).toEqual(expect.arrayContaining(crates));
  expect(paths.filter((path) => partsOn().includes(path))).toEqual([]);
  expect(rounds).toBeLessThanOrEqual(12);
  expect(requests).toBeLessThanOrEqual(30);
});

it('are not fetched for a unit that needs little of them', async () => {
  const { paths } = await firstGet(files, SHALLOW);
  expect(paths.filter(isPackPath).length).toBeGreaterThan(0);
  expect(paths.filter((path) => crates.includes(path))).toEqual([]);
});

it('give way to their parts where a snapshot has none', async () => {
  const { result, paths } = await firstGet(without(crates));
  expect(result).toEqual(expected);
  expect(paths).toEqual(expect.arrayContaining(partsOn()));
  expect(await packFaults(without(crates))).toEqual([]);
});

it('pass an audit, with their parts and without', async () => {
  expect(await audit(memoryStore(files), { root })).toMatchObject({ ok: true, unreferenced: [] });
  expect(await packFaults(without(partsOn()))).toEqual([]);
});

it("fail an audit with a host's page for a part, although its own file may be one", async () => {
  const [path, page] = [crates.at(-1), utf8('<!doctype html>')];
  const [[part], ...rest] = partsIn(inflateSync(files.get(path)));
  const changed = new Map(files)
    .set(part, page)
    .set(path, deflateSync(crateOf([[part, page], ...rest])));
  expect(await packFaults(changed)).toEqual([path]);
});

const reworded = (path, bytes) => {
  const text = looseText(isDeflated(path) ? inflateSync(bytes) : bytes);
  const changed = utf8(
    text.replaceAll('"published"', '"archived"').replaceAll('text of', 'not of'),
  );
  return isDeflated(path) ? deflateSync(changed) : changed;
};

describe.each([
  ['slices', 0],
  ['packs', -1],
])('of %s', (_, at) => {
  it.each([
    ['a false part', ([[path, bytes], ...rest]) => [[path, reworded(path, bytes)], ...rest]],
    ["each other's bytes", ([a, b, ...rest]) => [[a[0], b[1]], [b[0], a[1]], ...rest]],
    ['a part too few', (parts) => parts.slice(1)],
  ])('change no answer with %s, and fail an audit', async (_, change) => {
    const path = crates.at(at);
    const changed = new Map(files).set(
      path,
      deflateSync(crateOf(change(partsIn(inflateSync(files.get(path)))))),
    );
    expect((await firstGet(changed)).result).toEqual(expected);
    expect(await packFaults(changed)).toEqual([path]);
  });
});

for (const version of ['0.2.0', '0.3.0'])
  describeReleased(
    `beside ${version}`,
    (released) => {
      it('cost its client nothing, and pass its audit', async () => {
        const sdk = released.sdk();
        const [crated, plain] = [
          await firstGet(files, DEEP, sdk),
          await firstGet(without(crates), DEEP, sdk),
        ];
        expect(crated).toMatchObject({ result: expected, requests: plain.requests });
        expect(await released.sdk('inspect').audit(memoryStore(files), { root })).toMatchObject({
          ok: true,
          issues: [],
        });
      });
    },
    version,
  );

// These change the registry, so they come last.
describe('after a change', () => {
  const digestsOf = (all) => [...all].map(([path, bytes]) => `${path} ${digestOf(bytes)}`).sort();
  const packsOf = (all) => digestsOf([...all].filter(([path]) => isPackPath(path)));

  it('are extended to the bytes of a build from nothing, and the rest are left alone', async () => {
    await addSupplies(SUPPLIES);
    await registry.seal();
    const reads = [];
    const counting = { ...store, read: (path) => (reads.push(path), store.read(path)) };
    await buildInto(counting, { ...memoryStore(out), name: 'out' }, new Map());
    expect(reads.length).toBeLessThan(1000);
    expect(out.has(crates.at(-1))).toBe(false);
    expect(packsOf(out)).toEqual(packsOf(await registry.snapshot()));
  });

  it('are built again when the one that they replace is false', async () => {
    for (const [path] of sliceShelf((await forgery(out)).index).crates) {
      const parts = partsIn(inflateSync(out.get(path)));
      out.set(
        path,
        deflateSync(crateOf(parts.map(([part, bytes]) => [part, reworded(part, bytes)]))),
      );
    }
    await registry.add('dev/task/more');
    await publishAll(['dev/task/more']);
    await registry.seal();
    await build();
    expect(packsOf(out)).toEqual(packsOf(await registry.snapshot()));
  });

  it('keep no text of a revoked unit in a bucket', async () => {
    const bucket = await fakeBucket({ pageSize: 100_000 });
    for (const [path, bytes] of out) bucket.files.set(path, bytes);
    const holds = () =>
      [...bucket.files].some(
        ([path, bytes]) => isDeflated(path) && inflateSync(bytes).includes(`text of ${supply(7)}.`),
      );
    expect(holds()).toBe(true);
    await registry.revoke(supply(7));
    await registry.seal();
    const address = bucketAddress('s3://prompts', S3_CREDENTIALS, bucket.url);
    const send = (full) => deploy(store, openBucket(address, 0), { site: new Map(), full });
    await send();
    expect(holds()).toBe(false);

    // 0.3.0 knows no crates, so its purge leaves them.
    for (const [path, bytes] of out) if (isDeflated(path)) bucket.files.set(path, bytes);
    expect(holds()).toBe(true);
    await send(true);
    expect(holds()).toBe(false);
  });
});
