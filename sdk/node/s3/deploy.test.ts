import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { exactText, utf8 } from '../../bytes/text.ts';
import { audit } from '../../client/audit/audit.ts';
import { GraceError } from '../../issues/issue.ts';
import { tileEnd } from '../../log/tiles.ts';
import { memoryStore } from '../../store/memory.ts';
import { testRegistry } from '../../testing/registry.ts';
import { fakeBucket, S3_CREDENTIALS, s3Error } from '../../testing/s3.ts';
import { testWitness } from '../../testing/witness.ts';
import { bucketAddress } from './address.ts';
import { openBucket } from './bucket.ts';
import { deploy } from './deploy.ts';
import { parseError, parseListing } from './xml.ts';

const site = new Map([['index.html', utf8('<html></html>')]]);

async function setUp(options) {
  const [registry, bucket] = [await testRegistry(), await fakeBucket(options)];
  await registry.add('dev/task/one', { attach: { 'shared.txt': 'shared' } });
  await registry.release();
  const send = (from = registry, { retries = 0, to = 's3://prompts', ...rest } = {}) =>
    deploy(from.store, openBucket(bucketAddress(to, S3_CREDENTIALS, bucket.url), retries), {
      site,
      ...rest,
    });
  const served = () => audit(memoryStore(bucket.files), { root: registry.root });
  const grow = async (ref, on = registry, fields = {}) => {
    await on.add(ref, fields);
    await on.release();
    return on;
  };
  const holds = (text) =>
    [...bucket.files.values()].some((bytes) => exactText(bytes)?.includes(text));
  return { registry, bucket, send, served, grow, holds };
}

const isCheckpointWrite = ({ method, key }) => method === 'PUT' && key === 'checkpoint';

describe('deploy', () => {
  it('removes a pack that holds a revoked unit, and no pack otherwise', async () => {
    const { registry, send, served, grow, holds } = await setUp();
    for (let n = 0; n < 32; n++) await registry.add(`core/rule/r${n}`);
    await registry.release();
    expect((await send()).uploaded.filter((path) => path.startsWith('packs/'))).toHaveLength(3);
    await grow('core/rule/more');
    expect((await send()).removed).toEqual([]);
    await registry.revoke('core/rule/r7');
    await registry.seal();
    await send();
    expect([holds('text of core/rule/r7.'), (await served()).ok]).toEqual([false, true]);
  });

  it('removes no pack in use when a cache that cannot be cleared keeps it from being full', async () => {
    const cache = { ...memoryStore(new Map()), remove() {}, build: 'one', least: 0 };
    const { registry, send } = await setUp();
    const from = { store: { ...registry.store, cache } };
    for (let n = 0; n < 32; n++) await registry.add(`core/rule/r${n}`);
    await registry.release();
    await send(from);
    // So many that the whole bucket is listed.
    for (let n = 0; n < 210; n++) await registry.add(`dev/task/t${n}`);
    await registry.release();
    expect((await send(from, { full: true })).removed).toEqual([]);
  });

  it('uploads a snapshot that passes an audit, the checkpoint last, with its headers', async () => {
    const { bucket, send, served } = await setUp();
    await send();
    expect(await served()).toMatchObject({ verdict: 'verified', units: 1, unreferenced: [] });
    expect(bucket.requests.at(-1)).toBe('PUT checkpoint');
    const labels = (start) => {
      const [, headers] = [...bucket.headers].find(([key]) => key.startsWith(start));
      return [headers['cache-control'], headers['content-type']];
    };
    const lasting = 'max-age=31536000, immutable';
    expect(labels('checkpoint')).toEqual(['no-cache', 'text/plain; charset=utf-8']);
    expect(labels('index.html')).toEqual(['no-cache', 'text/html; charset=utf-8']);
    expect(labels('objects/')).toEqual([lasting, 'application/json']);
    expect(labels('blobs/')).toEqual([lasting, 'application/octet-stream']);
    expect(labels('tile/')).toEqual([lasting, 'application/octet-stream']);
  });

  it('makes a first deployment where a missing key is answered with 403', async () => {
    const { bucket, send, served } = await setUp();
    bucket.before = ({ method, key }, response) =>
      method === 'GET' && key && !bucket.files.has(key) && s3Error(response, 403, 'AccessDenied');
    await send();
    expect((await served()).verdict).toBe('verified');
  });

  it.each(['', 'encrypted'])('writes nothing the second time (ETags: %j)', async (salt) => {
    const { bucket, send } = await setUp({ salt });
    await send();
    bucket.requests.length = 0;
    expect((await send()).uploaded).toEqual([]);
    expect(bucket.requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
  });

  it('brings cosignatures to a seal that is live, and takes none away', async () => {
    const { registry, bucket, send } = await setUp();
    const [one, two] = [await testWitness('one.example'), await testWitness('two.example')];
    const listed = [one, two].map(({ key }) => ({ key, url: 'https://witness.example' }));
    await registry.configure({ settings: { 'x-witnesses': listed } });
    await registry.signPolicy();
    await registry.seal();
    await send();
    const bare = exactText(bucket.files.get('checkpoint'));
    const isDeployed = async (...lines) => {
      const note =
        bare + (await Promise.all(lines.map(([who, at]) => who.line(bare, at)))).join('');
      await registry.store.write('log/checkpoint', utf8(note));
      const { uploaded } = await send();
      expect(exactText(bucket.files.get('checkpoint')) === note).toBe(uploaded.length > 0);
      return uploaded.includes('checkpoint');
    };
    expect(await isDeployed([one, 2000])).toBe(true);
    expect(await isDeployed([one, 3000], [two, 3000])).toBe(true);
    expect(await isDeployed([one, 2000], [two, 4000])).toBe(false);
    expect(await isDeployed([two, 4000])).toBe(false);
    expect(await isDeployed()).toBe(false);
  });

  it('uploads about as much for one more unit among 300 as among 1', async () => {
    const { registry, send, grow } = await setUp({ pageSize: 1000 });
    await send();
    const few = (await send(await grow('dev/task/two'))).uploaded.length;
    for (let n = 0; n < 300; n++) await registry.add(`dev/supply/s${n}`);
    await registry.release();
    await send();
    const many = (await send(await grow('dev/task/three'))).uploaded.length;
    expect(many).toBeLessThanOrEqual(few + 3);
  });

  it('changes nothing in a dry run, and keeps to its folder', async () => {
    const { bucket, send } = await setUp();
    const planned = await send(undefined, { dryRun: true, to: 's3://prompts/a+b/c' });
    expect(bucket.files.size).toBe(0);
    await send(undefined, { to: 's3://prompts/a+b/c/' });
    expect([...bucket.files.keys()].sort()).toEqual(
      planned.uploaded.map((path) => `a+b/c/${path}`).sort(),
    );
  });

  it('restores a lost object and a damaged tile', async () => {
    const { bucket, send, served } = await setUp();
    await send();
    const find = (start) => [...bucket.files.keys()].find((key) => key.startsWith(start));
    bucket.files.delete(find('objects/'));
    bucket.files.get(find('tile/entries'))[9] ^= 1;
    expect((await send()).uploaded).toHaveLength(2);
    expect((await served()).ok).toBe(true);
  });

  it("removes a revoked unit's bytes after the checkpoint, and keeps what another unit shares", async () => {
    const { registry, bucket, send, served, grow, holds } = await setUp();
    const attach = { 'a.txt': 'HARMFUL attachment', 'b.txt': 'shared' };
    await send(await grow('dev/task/bad', registry, { prompt_body: 'HARMFUL text', attach }));
    await registry.revoke('dev/task/bad');
    await registry.seal();
    bucket.files.set('blobs/00/of-a-newer-deployment', utf8('kept'));
    bucket.before = (request, response) =>
      request.method === 'DELETE' && s3Error(response, 403, 'AccessDenied');
    expect((await send()).issues).toMatchObject([{ code: 'purge-failed' }]);
    expect(bucket.requests.at(-2)).toBe('PUT checkpoint');
    expect(holds('HARMFUL')).toBe(true);
    bucket.before = undefined;
    expect((await send()).removed).toHaveLength(2);
    expect([holds('HARMFUL'), holds('shared'), holds('kept')]).toEqual([false, true, true]);
    expect((await served()).ok).toBe(true);
  });
});

describe('deploy refuses, and writes nothing,', () => {
  async function refused(bucket, attempt, code) {
    bucket.requests.length = 0;
    await expect(attempt()).rejects.toMatchObject({ code });
    expect(bucket.requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
  }

  it('over a newer checkpoint, a forked one or that of another registry', async () => {
    const { registry, bucket, send, grow } = await setUp();
    const [stale, fork] = [await registry.branch(), await registry.branch()];
    await send(await grow('dev/task/two'));
    await refused(bucket, () => send(stale), 'deployed-newer');
    await grow('dev/task/other', fork);
    await refused(bucket, () => send(fork), 'forked-log');
    await fork.seal();
    await refused(bucket, () => send(fork), 'forked-log');
    const other = await testRegistry({ settings: { name: 'Other' } });
    await refused(bucket, () => send(other), 'deployed-other');
  });

  it("over another site's page", async () => {
    const { bucket, send } = await setUp();
    bucket.files.set('index.html', utf8('Our home page'));
    await refused(bucket, send, 'deployed-other');
    bucket.files.set('tile/3/4/2.png', utf8('Our map'));
    await refused(bucket, send, 'deployed-other');
  });

  it('over the tile of an unfinished deployment of another seal', async () => {
    const { registry, bucket, send, grow } = await setUp();
    const fork = await grow('dev/task/other', await registry.branch());
    bucket.before = (request, response) =>
      isCheckpointWrite(request) && s3Error(response, 403, 'AccessDenied');
    await expect(send(fork)).rejects.toMatchObject({ code: 'FM-08' });
    await grow('dev/task/two');
    await refused(bucket, send, 'forked-log');
  });
});

describe('deploy, when things go wrong', () => {
  it('retries a busy store and a dropped connection, with longer pauses', async () => {
    const { bucket, send, served } = await setUp();
    const times = [];
    bucket.before = (request, response) => {
      if (!isCheckpointWrite(request) || times.push(performance.now()) > 3) return false;
      return times.length === 1 ? response.destroy() : s3Error(response, 503, 'SlowDown');
    };
    await send(undefined, { retries: 3 });
    expect(times[3] - times[2]).toBeGreaterThan(390);
    expect((await served()).ok).toBe(true);
  });

  it('reports FM-08 at last, and leaves the old snapshot served', async () => {
    const { bucket, send, served, grow } = await setUp();
    await send();
    bucket.before = ({ method, key }, response) =>
      method === 'PUT' && key.startsWith('tile/') && s3Error(response, 500, 'InternalError');
    await expect(send(await grow('dev/task/two'), { retries: 1 })).rejects.toMatchObject({
      code: 'FM-08',
      message: expect.stringMatching(/failed 2 times: HTTP 500, InternalError, No & no\./),
    });
    expect(await served()).toMatchObject({ ok: true, units: 1 });
  });

  it.each([
    [403, 'AccessDenied', /credentials/],
    [404, 'NoSuchBucket', /Create the bucket/],
    [301, 'PermanentRedirect', /AWS_REGION/],
  ])('does not repeat a request after %i %s', async (status, code, fix) => {
    const { bucket, send } = await setUp();
    bucket.before = (_, response) => s3Error(response, status, code);
    await expect(send(undefined, { retries: 5 })).rejects.toMatchObject({
      code: 'FM-08',
      fix: expect.stringMatching(fix),
    });
    expect(bucket.requests).toHaveLength(1);
  });

  it('succeeds when the answer to the write of the checkpoint is lost', async () => {
    const { bucket, send, served } = await setUp();
    bucket.before = (request, response, serve) => {
      if (!isCheckpointWrite(request) || bucket.files.has('checkpoint')) return false;
      serve();
      return response.destroy();
    };
    await send(undefined, { retries: 1 });
    expect((await served()).ok).toBe(true);
  });

  it.each([
    ['loses to a newer', 0, 'deployed-newer'],
    ['wins over an older', 1, undefined],
  ])('%s deployment that finishes first', async (_, slow, code) => {
    const { registry, bucket, send, served, grow } = await setUp();
    await send();
    const logs = [
      await (await grow('dev/task/two')).branch(),
      await grow('dev/task/three', registry),
    ];
    bucket.before = async (request) => {
      if (!isCheckpointWrite(request)) return;
      bucket.before = undefined;
      await send(logs[1 - slow]);
    };
    expect(
      await send(logs[slow]).then(
        () => undefined,
        (error) => error.code,
      ),
    ).toBe(code);
    expect(await served()).toMatchObject({ ok: true, units: 3 });
  });

  it('leaves the winner whole when two forks race for one tile', async () => {
    const { registry, bucket, send, served, grow } = await setUp();
    await send();
    const fork = await grow('dev/task/other', await registry.branch());
    let winner;
    bucket.before = async ({ method }) => {
      if (method !== 'PUT' || winner) return;
      winner = send(fork);
      await winner;
    };
    await expect(send(await grow('dev/task/two'))).rejects.toMatchObject({ code: 'forked-log' });
    expect(await served()).toMatchObject({ ok: true, units: 2 });
  });
});

describe('addresses and replies', () => {
  it.each([
    ['s3://b-1/x/', { AWS_REGION: 'eu-west-2' }, 'https://b-1.s3.eu-west-2.amazonaws.com/', 'x/'],
    ['s3://a.b', {}, 'https://s3.us-east-1.amazonaws.com/a.b/', ''],
    ['s3://bb', { AWS_ENDPOINT_URL: 'https://r2.example/bb' }, 'https://r2.example/bb/', ''],
    [
      's3://bb',
      { AWS_ENDPOINT_URL: 'http://a.example', AWS_ENDPOINT_URL_S3: 'http://b.example/' },
      'http://b.example/bb/',
      '',
    ],
  ])('reads %s with %j', (typed, env, url, prefix) => {
    expect(bucketAddress(typed, { ...S3_CREDENTIALS, ...env })).toMatchObject({ url, prefix });
  });

  it.each([
    ['https://host.example/bucket', {}, 'usage'],
    ['s3://bucket/../other', {}, 'usage'],
    ['s3://bucket', { AWS_REGION: 'x.example/' }, 'usage'],
    ['s3://bucket', { AWS_ENDPOINT_URL: 'host:9000' }, 'usage'],
    ['s3://bucket', { AWS_SECRET_ACCESS_KEY: '' }, 'FM-08'],
    ['s3://bucket', { AWS_SESSION_TOKEN: 'two\nlines' }, 'FM-08'],
  ])('refuses %s with %j', (typed, env, code) => {
    expect(() => bucketAddress(typed, { ...S3_CREDENTIALS, ...env })).toThrow(
      expect.objectContaining({ code }),
    );
  });

  it('knows the log size at which a tile appears', () => {
    const paths = ['tile/0/000.p/7', 'tile/entries/001', 'tile/1/000.p/2', 'tile/0/x001/002.p/3'];
    expect(paths.map(tileEnd)).toEqual([7, 512, 512, 1002 * 256 + 3]);
  });

  it('reads a listing however its XML is spelt, and refuses one that is cut short', () => {
    const xml = utf8(`<?xml version="1.0" encoding="UTF-8"?>
      <ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">
        <Contents ><Key>&#x1F600;&amp;lt;<![CDATA[<a>]]></Key><Size>3</Size><ETag>&#34;e"</ETag></Contents>
        <!-- <IsTruncated>true</IsTruncated> -->
      </ListBucketResult>`);
    expect(parseListing(xml)).toEqual({ objects: [{ key: '😀&lt;<a>', size: 3, etag: 'e' }] });
    expect(() => parseListing(xml.subarray(0, -1))).toThrow('not an S3 listing');
  });

  it("finds an error's code, and none in a proxy's page", () => {
    expect(parseError(utf8('<Error><Code>SlowDown</Code></Error>'))).toEqual({ code: 'SlowDown' });
    expect(parseError(utf8('<html><hr>Bad gateway</html>'))).toEqual({});
  });

  it('reads any listing to a page or FM-08', () => {
    const parts = [
      '<Contents>',
      '<Key>',
      '</Key>',
      '<Size>',
      '</Size>',
      '&#x',
      '&#99999;',
      '<IsTruncated>true</IsTruncated>',
      '</ListBucketResult>',
    ];
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.constantFrom(...parts), fc.string())), (pieces) => {
        try {
          expect(
            parseListing(
              utf8(`<ListBucketResult>${pieces.join('')}${pieces.length % 4 ? parts.at(-1) : ''}`),
            ).objects,
          ).toBeInstanceOf(Array);
        } catch (error) {
          expect(error).toBeInstanceOf(GraceError);
        }
      }),
    );
  });
});
