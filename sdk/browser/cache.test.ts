import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { launchBrowser, serveFolder } from '../testing/browser.ts';
import { scratch } from '../testing/cli.ts';
import { browserCache } from './cache.ts';

const folder = scratch();
let browser, host;
beforeAll(async () => {
  const input = fileURLToPath(new URL('cache.ts', import.meta.url));
  await build({ input, platform: 'browser', output: { dir: folder } });
  const script = `
    import { browserCache } from './cache.js';
    const asked = (request) => new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
    // The database as 0.2.0 makes and opens it.
    async function plainly(use) {
      const opening = indexedDB.open('grace', 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore('files');
      return asked(use((await asked(opening)).transaction('files', 'readwrite').objectStore('files')));
    }
    const cache = browserCache('grace', { maxSize: 40 * 4096 });
    Object.assign(globalThis, { plainly, cache, blocks: (count) => new Uint8Array(count * 4096) });`;
  writeFileSync(join(folder, 'index.html'), `<script type="module">${script}</script>`);
  [browser, host] = await Promise.all([launchBrowser(), serveFolder(folder)]);
});
afterAll(() => Promise.all([browser?.close(), host?.close()]));

async function opened() {
  const page = await browser.newPage();
  await page.goto(host.url);
  const keys = () => page.evaluate('plainly((store) => store.getAllKeys())');
  const files = async () => (await keys()).filter((key) => !key.startsWith('usage/'));
  return { page, keys, files, run: (code) => page.evaluate(`(async () => { ${code} })()`) };
}

it('stays within its size, and keeps its memory and what is still read', async () => {
  const { run, keys, files } = await opened();
  for (const path of ['memory/head/a', 'objects/used', 'objects/unused', 'blobs/unused'])
    await run(`await cache.write('${path}', blocks(1))`);
  for (let n = 0; n < 100; n++) {
    await run(`await cache.read('objects/used'); await cache.write('tiles/${n}', blocks(1))`);
    expect((await files()).length).toBeLessThanOrEqual(41);
  }
  const kept = await files();
  expect(kept).toEqual(expect.arrayContaining(['memory/head/a', 'objects/used', 'tiles/99']));
  expect(kept.join()).not.toContain('unused');
  expect(kept.length).toBeGreaterThan(30);
  expect((await keys()).length).toBeLessThanOrEqual(2 * kept.length);
});

it.each([0, 100])('answers many reads at once, among %i other files', async (others) => {
  const { run } = await opened();
  await run(
    `for (let n = 0; n < ${others}; n++) await plainly((store) => store.put(1, 'objects/20-' + n))`,
  );
  for (const n of [10, 25, 49])
    await run(`await cache.write('objects/${n}', new Uint8Array([${n}]))`);
  const read = 'Array.from({ length: 40 }, (_, n) => cache.read(`objects/${49 - n}`))';
  const found = await run(`return (await Promise.all(${read})).map((bytes) => bytes?.[0])`);
  expect([found[0], found[24], found[39], found.filter(Boolean).length]).toEqual([49, 25, 10, 3]);
});

it('takes over what 0.2.0 stored, counts it, and remembers what an earlier page only read', async () => {
  const { page, run, keys, files } = await opened();
  for (const path of ['memory/head/a', 'objects/a', 'objects/b', 'objects/c'])
    await run(`await plainly((store) => store.put(blocks(20), '${path}'))`);
  expect(await run("return (await cache.read('objects/c')).length")).toBe(20 * 4096);
  await expect.poll(keys, { timeout: 60_000 }).toContain('usage/objects/c');
  await page.reload();
  await run("await cache.write('blobs/new', blocks(5))");
  expect(await files()).toEqual(['blobs/new', 'memory/head/a', 'objects/c']);
  expect(await run("return (await plainly((store) => store.get('blobs/new'))).length")).toBe(
    5 * 4096,
  );
});

it('refuses a size that is none', () => {
  expect(() => browserCache('grace', { maxSize: 0 })).toThrow(/maxSize/);
});
