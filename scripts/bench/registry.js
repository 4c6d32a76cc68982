// Takes one generated registry through every measured command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { clientCosts } from './client.js';
import { deepestTask, WITHOUT_IMPORTS, writeUnit } from './generate.js';
import { CAN_PIN, GRACE, here, median, medians, timed } from './measure.js';

/** Runs the built command with keys and a cache of its own, below `folder`. */
export function commandIn(folder) {
  const env = {
    PATH: process.env.PATH,
    GRACE_HOME: join(folder, 'home'),
    GRACE_HOLDER: 'bench',
    AWS_ACCESS_KEY_ID: 'bench',
    AWS_SECRET_ACCESS_KEY: 'bench',
  };
  return (args, { cache = 'cache', ...options } = {}) => {
    console.error(`  grace ${args.join(' ')}`);
    return timed([GRACE, '-C', join(folder, 'registry'), ...args], {
      env: { ...env, GRACE_CACHE: join(folder, cache) },
      ...options,
    });
  };
}

export async function measureRegistry(folder, size, repeats) {
  const [registry, snapshot, grace] = [
    join(folder, 'registry'),
    join(folder, 'snapshot'),
    commandIn(folder),
  ];
  const { root } = JSON.parse(grace(['init', '--json']).printed);
  for (let i = 0; i < size; i++) writeUnit(registry, i, size);
  const audit = ['audit', snapshot, '--root', root];
  const times = {
    'publish --all': grace(['publish', '--all']),
    seal: grace(['seal']),
    build: grace(['build', '--sealed', '--out', snapshot]),
    ...medians(repeats, () => ({
      baseline: timed([here('baseline.js'), join(registry, 'units')], {
        oneCore: CAN_PIN,
        env: { PATH: process.env.PATH },
      }),
      audit: grace(audit),
      ...(CAN_PIN && { 'audit, one core': grace(audit, { oneCore: true }) }),
    })),
  };
  const draft = writeUnit(registry, size, size);
  times['check, cold'] = grace(['check'], { cache: 'cold' });
  times['check, one edit'] = median(repeats, (i) => {
    appendFileSync(draft, `  edit ${i}\n`);
    return grace(['check'], { cache: 'cold' });
  });
  const client = await clientCosts(snapshot, root, WITHOUT_IMPORTS);
  client.deepest = (await clientCosts(snapshot, root, deepestTask(size))).first;
  const files = await oneMoreUnit(grace, { registry, snapshot, size, repeats }, times);
  const task = `${deepestTask(size)}@1.0.0`;
  times['render of the deepest task'] = grace(['render', task, '--input', 'text=Hello']);
  return { size, times, client, files };
}

/** Takes one more unit from its file to a bucket and a folder, and counts the files that this moves. */
async function oneMoreUnit(grace, { registry, snapshot, size, repeats }, times) {
  const bucket = spawn(process.execPath, [here('bucket.js'), snapshot]);
  try {
    const endpoint = String(await once(bucket.stdout, 'data')).trim();
    const deploy = () => grace(['deploy', 's3://prompts', '--endpoint', endpoint, '--json']);
    times['deploy, the first time'] = deploy();
    let start;
    const round = (i) => {
      const draft = writeUnit(registry, size + i, size);
      start = Date.now();
      return {
        'publish one': grace(['publish', draft]),
        'seal one': grace(['seal']),
        'deploy one': deploy(),
        'build one': grace(['build', '--sealed', '--out', snapshot]),
      };
    };
    Object.assign(times, medians(repeats, round));
    const isNew = (stats) => stats.isFile() && stats.mtimeMs >= start;
    const git = readdirSync(registry, { recursive: true }).filter((path) =>
      isNew(statSync(join(registry, path))),
    );
    const { uploaded, bytes } = JSON.parse(times['deploy one'].printed);
    return { git: git.length, uploaded: uploaded.length, bytes };
  } finally {
    bucket.kill();
  }
}
