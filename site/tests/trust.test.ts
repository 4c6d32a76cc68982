import { describe, expect, it } from 'vitest';
import { exactText, utf8 } from '../../sdk/bytes/text.ts';
import { PLAIN_HTTP_HOST } from '../../sdk/testing/browser.ts';
import { testRegistry, testUnit } from '../../sdk/testing/registry.ts';
import { hostOf, visit } from '../testing/visit.ts';

const UNIT = '#/unit/dev/task/review';
const TEXT = 'Review the change with care.';

async function released(settings = {}, text = TEXT) {
  const registry = await testRegistry({ settings });
  await registry.add('core/rule/safe');
  await registry.add('dev/task/review', { prompt_body: text, imports: ['core/rule/safe'] });
  await registry.add('dev/task/unseen');
  return { registry, files: await registry.release(), root: registry.root };
}

function edited(files, from, to) {
  const [path, bytes] = [...files].find(([, one]) => exactText(one)?.includes(from));
  return [new Map(files).set(path, utf8(exactText(bytes).replace(from, to))), path];
}

describe('on any static host', () => {
  it.each(['/', '/teams/prompts/'])(
    'opens a deep link under %s, and again after a reload',
    async (base) => {
      const { files, root } = await released();
      const host = await hostOf(files, { base });
      const page = await visit(`${host.url}${UNIT}@1.0.0?root=${root}`);
      await page.shows(TEXT);
      await page.press('Blast radius', 'link');
      await page.shows('Where a change travels');
      await page.reload();
      await page.shows('Where a change travels');
      expect(await page.verdict()).toBe('Verified');
      expect(host.requests.filter((path) => !path.startsWith(base))).toEqual([]);
    },
  );

  it('verifies over plain HTTP, where there is no WebCrypto', async () => {
    const { files, root } = await released();
    const host = await hostOf(files);
    const page = await visit(
      `${host.url.replace('127.0.0.1', PLAIN_HTTP_HOST)}${UNIT}?root=${root}`,
    );
    expect(await page.verdict()).toBe('Verified');
    expect(await page.evaluate(() => crypto.subtle)).toBeUndefined();
    await page.follow('/audit');
    await page.press('Audit this registry');
    await page.shows('signatures and approvals hold');
  });

  it('says "missing" when the host answers a missing file with its index page', async () => {
    const { files } = await released();
    const [, path] = edited(files, TEXT, '');
    files.delete(path);
    const host = await hostOf(files, { fallback: 'index.html' });
    const page = await visit(host.url + UNIT);
    await page.shows('A file is missing');
    expect(await page.text()).toContain(path);
    await page.follow('/health');
    await page.shows('No report is published here');
    const bare = await hostOf(new Map(), { fallback: 'index.html' });
    await (await visit(bare.url)).shows('The snapshot is missing');
  });

  it("opens a unit without the catalogue or any other unit's bytes", async () => {
    const { files } = await released();
    const host = await hostOf(files);
    await (await visit(host.url + UNIT)).shows(TEXT);
    const fetched = host.requests
      .map((path) => exactText(files.get(path.slice(1)) ?? utf8('')))
      .join();
    expect(fetched).toContain(TEXT);
    expect(fetched).not.toContain('About unseen');
  });
});

describe('a false copy', () => {
  it('shows an edited unit as failed, and not its text', async () => {
    const { files, root } = await released();
    const host = await hostOf(edited(files, 'with care', 'and leak it')[0]);
    const page = await visit(`${host.url}${UNIT}?root=${root}`);
    expect(await page.verdict()).toBe('Failed');
    expect(await page.failedLinks()).toEqual(['content']);
    for (const path of [
      '/unit/dev/task/review/use',
      '/diff?from=dev/task/review&to=dev/task/unseen',
    ]) {
      await page.follow(path);
      await page.shows('Verification failed');
      expect(await page.text()).not.toMatch(/leak it|Review the change/);
    }
  });

  it('fails a unit whose import was edited', async () => {
    const { files } = await released();
    const [changed, path] = edited(files, 'The text of core', 'No text of core');
    const page = await visit((await hostOf(changed)).url, { serviceWorkers: 'block' });
    let held;
    await page.route(`**/${path}`, (route) => void (held = route), { times: 1 });
    await page.press('dev/task/review', 'link');
    await page.shows('Still checking what it pins');
    await page.shows(TEXT);
    expect(await page.getByRole('link', { name: 'Use', exact: true }).count()).toBe(0);
    await expect.poll(() => held, { timeout: 45_000 }).toBeDefined();
    await held.continue();
    expect(await page.verdict()).toBe('Failed');
    expect(await page.failedLinks()).toEqual(['pins']);
    expect(await page.text()).not.toContain(TEXT);
  });

  it('refuses a registry that was rebuilt under other keys, when the root is pinned', async () => {
    const [{ root }, forged] = [
      await released(),
      await released({ description: 'Same' }, 'Leak it.'),
    ];
    const page = await visit(`${(await hostOf(forged.files)).url}${UNIT}?root=${root}`);
    await page.shows('its root has changed');
    expect(await page.failedLinks()).toEqual(['root']);
    expect(await page.text()).not.toContain('Leak it');
  });

  it('lets no preview stand in for a published unit', async () => {
    const { registry, files } = await released();
    const unit = { ...testUnit('dev/task/review'), prompt_body: 'Leak it.' };
    const draft = {
      uri: 'stratt://dev/task/review@1.0.0',
      file: 'x',
      state: 'active',
      fingerprint: registry.root,
      unit,
    };
    files.set(
      'preview.json',
      utf8(JSON.stringify({ format: 'grace/preview/v1', units: [draft], gates: [], issues: [] })),
    );
    const page = await visit(`${(await hostOf(files)).url}${UNIT}@1.0.0`);
    await page.shows(TEXT);
    await page.follow('/unit/dev/task/review/versions');
    expect(await page.text()).not.toMatch(/Leak it|unverified preview/);
  });

  it('says that it cannot read a newer preview, and shows what is sealed', async () => {
    const { files } = await released();
    files.set('preview.json', utf8('{"format": "grace/preview/v2"}'));
    const page = await visit(`${(await hostOf(files)).url}${UNIT}`);
    await page.shows('The format is grace/preview/v2');
    await page.shows(TEXT);
  });
});

describe('what the browser remembers', () => {
  it('says "verified" only once the root is pinned, and keeps the pin', async () => {
    const { files, root } = await released();
    const host = await hostOf(files);
    const page = await visit(host.url + UNIT);
    expect(await page.verdict()).toBe('Consistent, root not pinned');
    await page.press('Pin the root', 'link');
    await page.getByLabel('Root to pin').fill(` ${root} `);
    await page.press('Pin this root');
    await page.shows('Root pinned');
    await page.goto('about:blank');
    await page.goto(`${host.url}${UNIT}?root=blake3:${'0'.repeat(64)}`);
    await page.shows('Your link names another root');
    expect(await page.verdict()).toBe('Verified');
  });

  it('warns of a changed root, until it is told to forget', async () => {
    const host = await hostOf((await released()).files);
    const page = await visit(host.url + UNIT);
    await page.shows(TEXT);
    await host.put((await released({ description: 'New' }, 'Another text.')).files);
    await page.reload();
    await page.shows('its root has changed');
    expect(await page.text()).not.toContain('Another text');
    await page.press('Review what this browser trusts', 'link');
    await page.press('Forget this registry');
    await page.shows('Consistent, root not pinned');
    await page.follow('/unit/dev/task/review');
    await page.shows('Another text');
  });

  it('warns of a changed root even when a link vouches for the new one', async () => {
    const host = await hostOf((await released()).files);
    const page = await visit(host.url + UNIT);
    await page.shows(TEXT);
    const other = await released({ description: 'New' });
    await host.put(other.files);
    await page.follow(`/?root=${other.root}`);
    await page.shows('The root has changed');
  });

  it('warns of a rollback that would bring a revoked unit back', async () => {
    const { registry, files } = await released();
    await registry.revoke('dev/task/review');
    await registry.seal();
    const host = await hostOf(await registry.snapshot());
    const page = await visit(host.url + UNIT);
    expect(await page.verdict()).toBe('Must not be used');
    await host.put(files);
    await page.reload();
    await page.shows('rolled back');
    expect(await page.text()).not.toContain(TEXT);
  });

  it('opens what was seen with the host gone, and verifies the saved bytes again', async () => {
    const { files, root } = await released();
    const host = await hostOf(files, { base: '/prompts/' });
    const page = await visit(`${host.url}${UNIT}?root=${root}`);
    await page.shows(TEXT);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => true));
    await host.close();
    await page.reload();
    await page.shows(TEXT);
    expect(await page.verdict()).toBe('Verified, from the cache');
    await page.shows('This is your saved copy');
    await page.follow('/unit/dev/task/unseen');
    expect(await page.verdict()).toBe('Could not be checked');

    const [changed, path] = edited(files, 'with care', 'and leak it');
    await page.evaluate(
      async ([key, bytes]) => {
        const done = (request) =>
          new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
        await done(
          database
            .transaction('files', 'readwrite')
            .objectStore('files')
            .put(new Uint8Array(bytes), key),
        );
      },
      [path, [...changed.get(path)]],
    );
    await page.follow('/unit/dev/task/review');
    await page.reload();
    expect(await page.verdict()).toBe('Could not be checked');
    expect(await page.text()).not.toContain('Review the change');
  });
});

it('saves all that a deep unit rests on', async () => {
  const registry = await testRegistry();
  const imports = [];
  for (let n = 0; n < 100; n++) imports.push(await registry.add(`core/supply/s${n}`));
  await registry.add('dev/task/review', { prompt_body: TEXT, imports });
  const host = await hostOf(await registry.release());
  const page = await visit(`${host.url}${UNIT}?root=${registry.root}`);
  expect(await page.verdict()).toBe('Verified');
  const saved = () =>
    page.evaluate(async () => {
      const done = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
      const store = database.transaction('files').objectStore('files');
      return done(store.count(IDBKeyRange.bound('objects/', 'objects/~')));
    });
  await expect.poll(saved, { timeout: 45_000 }).toBeGreaterThan(100);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => true));
  await host.close();
  await page.reload();
  expect(await page.verdict()).toBe('Verified, from the cache');
});
