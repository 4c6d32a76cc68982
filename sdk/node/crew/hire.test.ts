import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { build } from 'rolldown';
import { beforeAll, expect, it } from 'vitest';
import builds from '../../../rolldown.config.js';
import { exactText, utf8 } from '../../bytes/text.ts';
import { audit, auditWith } from '../../client/audit/audit.ts';
import { objectPath } from '../../snapshot/layout.ts';
import { scratch } from '../../testing/cli.ts';
import { forgery } from '../../testing/forgery.ts';
import { withByteChanged, writeFiles } from '../../testing/host.ts';
import { testRegistry, testUnit, uri } from '../../testing/registry.ts';
import { directoryStore } from '../directory.ts';
import { crewOf, hireCrew, THREAD_FILE } from './hire.ts';
import { newJob, take } from './jobs.ts';
import { fromWire, toWire } from './wire.ts';

const dist = scratch();
const entry = pathToFileURL(join(dist, THREAD_FILE));

let root, files;
beforeAll(async () => {
  const registry = await testRegistry();
  await registry.add('core/rule/tone');
  await registry.add('core/rule/harmful');
  await registry.add('dev/task/reply', {
    imports: ['core/rule/tone', 'choco://a/b@1.0.0'],
    attach: { 'notes.txt': 'Hi' },
  });
  await registry.add('core/supply/long', { supply_body: 'Longer than one read. '.repeat(4000) });
  for (let n = 0; n < 32; n++) await registry.add(`core/supply/s${n}`);
  for (let n = 0; n < 300; n++)
    await registry.add(`dev/task/t${n}`, { imports: ['core/rule/tone'] });
  await registry.publish(undefined, 'approver', { choco: async () => utf8('A standard.') });
  await registry.revoke('core/rule/harmful');
  await registry.seal();
  [root, files] = [registry.root, await registry.snapshot()];
  // The command's own build, so that the thread is found where the command looks for it.
  const { output, ...command } = builds.at(-1);
  await build({ ...command, output: { ...output, dir: dist } });
  writeFileSync(join(dist, 'package.json'), '{"type":"module"}');
  const modules = fileURLToPath(new URL('../../../node_modules', import.meta.url));
  symlinkSync(modules, join(dist, 'node_modules'), 'junction');
});

function firstRequest(forged) {
  return forged.get(forged.entries.find(({ kind }) => kind === 'event').digest).statement;
}

function folderOf(snapshot) {
  const folder = scratch();
  writeFiles(folder, snapshot);
  return folder;
}

/** A crew whose threads have started, so that they get their part of even a small audit. */
async function reportOf(snapshot, threads = 2, script = entry) {
  const folder = folderOf(snapshot);
  const crew = crewOf(folder, threads, script);
  const listing = await crew.listing([]);
  const packs = await crew.packs();
  const report = await auditWith(directoryStore(folder), { root }, () => crew);
  expect(report).toEqual(await audit(directoryStore(folder), { root }));
  return { listing, packs, ...report };
}

it.each([0, 2])('gives the plain report with %i other threads', async (threads) => {
  const stray = `blobs/00/${'0'.repeat(62)}`;
  const snapshot = new Map(files).set(stray, utf8('?'));
  expect(await reportOf(snapshot, threads)).toMatchObject({
    ok: true,
    files: files.size,
    unreferenced: [stray],
    listing: [...snapshot.keys()].sort(),
  });
});

it('has a thread that answers for each unit, and passes over a job that is taken', async () => {
  const tone = uri('core/rule/tone');
  const { fingerprint } = firstRequest(await forgery(files)).units.find((one) => one.uri === tone);
  const worker = new Worker(entry, { workerData: folderOf(files) });
  const jobs = [0, 1].map(() => newJob('units', [`${tone} ${root}`, `${tone} ${fingerprint}`]));
  take(jobs[0]);
  jobs.forEach((job, id) => worker.postMessage([id, job]));
  const [[id, sent]] = await once(worker, 'message').finally(() => worker.terminate());
  expect([id, fromWire('units', sent), take(jobs[1])]).toEqual([
    1,
    [undefined, { card: { about: '"summary":"About tone"', references: [] }, pins: [] }],
    false,
  ]);
});

it('hands over pins and attachments as they were found', () => {
  const files = [{ digest: root, size: 2 }];
  const found = [
    { card: { about: '"summary":"A"', references: ['a', 'b'] }, pins: ['1', '2'], files },
    undefined,
    { card: { about: '"summary":"B"', references: ['c'] }, pins: ['3'] },
  ];
  expect(fromWire('units', structuredClone(toWire('units', found)))).toEqual(found);
});

it('lists a stray object wherever it falls among the units', async () => {
  const strays = ['0', '7', 'f'].map((digit) => objectPath(`blake3:${digit.repeat(64)}`));
  const snapshot = new Map([...files, ...strays.map((path) => [path, utf8('{}')])]);
  expect(await reportOf(snapshot)).toMatchObject({ ok: true, unreferenced: strays });
});

it.each(['"slug":"t0"', '"slug":"t299"', '"slug":"long"', '"entries":', 'A standard.', 'Hi'])(
  'names the changed file that holds %s',
  async (text) => {
    const path = [...files.keys()].find(
      (one) => !/^(tile|packs)\//.test(one) && exactText(files.get(one)).includes(text),
    );
    const { issues } = await reportOf(withByteChanged(files, path), 1);
    expect(issues).toMatchObject([{ code: 'tampered', file: path }]);
  },
);

it('has a thread vouch for a pack, but not for a changed one', async () => {
  const { packs } = await reportOf(files, 1);
  expect(packs.map((path) => path.split('.')[1]).sort()).toEqual(['json', 'zz']);
  for (const file of packs)
    expect(await reportOf(withByteChanged(files, file), 1)).toMatchObject({
      packs: packs.filter((other) => other !== file),
      issues: [{ code: 'tampered', file }],
    });
});

it('refuses a false pin, which only the log can show', async () => {
  const forged = await forgery(files);
  const [tone, third] = [uri('core/rule/tone'), uri('dev/task/third')];
  const unit = testUnit('dev/task/third', { imports: [tone], pins: { [tone]: root } });
  const units = [{ uri: third, fingerprint: forged.put(unit) }];
  forged.append(await forged.signed({ ...firstRequest(forged), units }, 'approver'));
  const { issues } = await reportOf(await forged.seal());
  expect(issues[0]).toMatchObject({ code: 'FM-01', uri: third });
});

it('checks a unit that its crew never answers for', async () => {
  const path = [...files.keys()].find((one) => exactText(files.get(one))?.includes('"slug":"t7"'));
  const folder = folderOf(withByteChanged(files, path));
  const crew = { ...crewOf(folder, 0, entry), units: { add() {}, results: () => [] } };
  const { issues } = await auditWith(directoryStore(folder), { root }, () => crew);
  expect(issues).toMatchObject([{ code: 'tampered', file: path }]);
});

it('does the work itself when a thread cannot start', async () => {
  const report = await reportOf(files, 1, new URL('absent.js', entry));
  expect(report).toMatchObject({ ok: true, files: files.size, listing: undefined });
});

it('finishes when a thread dies with a job in hand', async () => {
  const dying = new URL('dying.js', entry);
  writeFileSync(
    dying,
    `import { parentPort } from 'node:worker_threads';
    parentPort.on('message', ([id, { kind, taken }]) => {
      taken[0] = 1;
      if (kind === 'listing') parentPort.postMessage([id, []]);
      else process.exit(1);
    });`,
  );
  expect(await reportOf(files, 1, dying)).toMatchObject({ ok: true, files: files.size });
});

it('hires nobody for a small snapshot, or for a zip', () => {
  expect(hireCrew(dist, 100)).toBeUndefined();
  expect(hireCrew(join(dist, 'package.json'), 100_000)).toBeUndefined();
});
