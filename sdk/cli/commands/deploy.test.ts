import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { looseText } from '../../bytes/text.ts';
import { SKILLS_INDEX_PATH } from '../../snapshot/layout.ts';
import { scratch } from '../../testing/cli.ts';
import { loopback } from '../../testing/loopback.ts';
import { registryOnDisk, testSecrets } from '../../testing/repository.ts';
import { fakeBucket, S3_CREDENTIALS } from '../../testing/s3.ts';

it('deploy uploads the site, warns of what is unsealed, and needs no unit file', async () => {
  const [{ user, registry, put }, bucket] = [await registryOnDisk(), await fakeBucket()];
  await registry.add('dev/task/one');
  await registry.release();
  await registry.label('staging', 'dev/task/one');
  put('units/dev/task/one@1.0.0.yaml', '[damaged');
  const deploy = () => user.grace('deploy', 's3://prompts/p', '--endpoint', bucket.url, '--json');
  expect(await deploy()).toMatchObject({ exit: 4, codes: ['FM-08'] });
  expect(bucket.requests).toEqual([]);
  Object.assign(user.env, S3_CREDENTIALS);
  const { exit, codes, json } = await deploy();
  expect([exit, codes, json.uploaded.at(-1)]).toEqual([0, ['unsealed'], 'checkpoint']);
  expect(bucket.files.has('p/index.html')).toBe(true);
});

it('deploy --full removes the packs of earlier seals, and none that the last one has', async () => {
  const [{ user, registry }, bucket] = [await registryOnDisk(), await fakeBucket()];
  Object.assign(user.env, S3_CREDENTIALS);
  const deploy = async (...flags) =>
    (await user.grace('deploy', 's3://prompts', '--endpoint', bucket.url, '--json', ...flags)).json;
  for (let n = 0; n < 32; n++) await registry.add(`core/rule/r${n}`);
  await registry.release();
  await deploy();
  await registry.add('core/rule/more');
  await registry.release();
  const [guide] = [...bucket.files].find(([, bytes]) => looseText(bytes).includes('"open":'));
  expect((await deploy()).removed).toEqual([]);
  expect((await deploy('--full', '--dry-run')).removed).toEqual([guide]);
  expect((await deploy('--full')).removed).toEqual([guide]);
  expect(await deploy('--full')).toMatchObject({ uploaded: [], removed: [] });
});

it("deploy --skills uploads an index of skills, takes a revoked one away, and spares another's", async () => {
  const [{ user, registry, put }, bucket] = [await registryOnDisk(), await fakeBucket()];
  Object.assign(user.env, S3_CREDENTIALS);
  put('tidy/SKILL.md', '---\nname: tidy\ndescription: Tidies up\n---\nTidy up.\n');
  const [{ uri }] = (await user.grace('import', 'tidy', '--json')).json.units;
  await registry.release();
  const deploy = (...flags) =>
    user.grace('deploy', 's3://prompts', '--endpoint', bucket.url, '--json', ...flags);
  const skills = () => [...bucket.files.keys()].filter((key) => key.startsWith('.well-known/'));
  const { uploaded } = (await deploy('--skills')).json;
  expect(uploaded).toEqual(expect.arrayContaining(skills()));
  expect(skills()).toEqual([expect.stringMatching(/\.md$/), SKILLS_INDEX_PATH]);
  await registry.revoke(uri);
  await registry.seal();
  await deploy();
  expect(skills()).toEqual([]);
  bucket.files.set(SKILLS_INDEX_PATH, Buffer.from('{"skills":[]}'));
  expect((await deploy('--skills')).codes).toEqual(['deployed-other']);
  expect([(await deploy()).exit, skills()]).toEqual([0, [SKILLS_INDEX_PATH]]);
});

it('seal --deployed signs only a checkpoint that extends the deployed one', async () => {
  const { user, registry, at } = await registryOnDisk();
  user.env.GRACE_KEY = testSecrets('log');
  const seal = (place) => user.grace('seal', '--deployed', place, '--json');
  const early = new Map();
  for (const path of await registry.store.list('log'))
    early.set(path, await registry.store.read(path));
  const site = scratch();
  expect(await seal(site)).toMatchObject({ exit: 0, codes: ['not-deployed'] });
  await user.ok('build', '--out', site, '--no-site');
  expect(await seal(site)).toMatchObject({ exit: 0, codes: [] });

  rmSync(at('log'), { recursive: true });
  for (const [path, bytes] of early) await registry.store.write(path, bytes);
  const failing = await loopback((_, response) => response.writeHead(503).end());
  const page = await loopback((_, response) => response.end('<html>Sign in</html>'));
  expect((await seal(site)).codes).toEqual(['deployed-newer']);
  expect((await seal(failing)).codes).toEqual(['unreachable']);
  expect((await seal(page)).codes).toEqual(['deployed-other']);
  expect((await seal('')).codes).toEqual(['usage']);
  expect(await registry.store.read('log/checkpoint')).toEqual(early.get('log/checkpoint'));
  await registry.seal();
  expect(await seal(site)).toMatchObject({ exit: 2, codes: ['forked-log'] });
});
