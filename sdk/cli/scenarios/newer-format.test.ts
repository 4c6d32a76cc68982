import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { utf8 } from '../../bytes/text.ts';
import { openRegistry } from '../../client/registry.ts';
import { readDetails, readRun, readSeen } from '../../evidence/files.ts';
import { digestOf, loadBlake3 } from '../../fingerprint/digest.ts';
import { parseHeartbeat } from '../../health/report.ts';
import { directoryStore } from '../../node/directory.ts';
import { memoryStore } from '../../store/memory.ts';
import { contentsOf } from '../../testing/faults.ts';
import { forgery } from '../../testing/forgery.ts';
import { FROZEN, frozenCopy } from '../../testing/frozen.ts';
import { writeFiles } from '../../testing/host.ts';
import { testRegistry, uri } from '../../testing/registry.ts';

const RUN = readdirSync(join(FROZEN, 'app/.grace/runs')).find((file) => file.endsWith('.json'));
const RESUME = `-C app resume ${RUN.replace('.json', '')}`;
const HEARTBEAT = '-C registry heartbeat --tier monthly';

/** A format, the folder of `fixtures/v1` in which it becomes version 9, and a command that reads it. */
const STORED = [
  ['registry', 'registry/registry.yaml', '-C registry check'],
  ['event', 'registry/events', '-C registry check'],
  ['event', 'registry/log/entries', '-C registry seal'],
  ['policy', 'registry/log/entries', '-C registry build --no-site'],
  ['seal', 'registry/log/entries', '-C registry check'],
  ['log', 'registry/log/checkpoint', '-C registry check'],
  ['log', 'snapshot/checkpoint', 'audit snapshot'],
  ['import', 'registry/units', '-C registry import ../source'],
  ['key', 'home', '-C registry seal'],
  ['lock', 'app/grace.lock', '-C app install'],
  ['installed', 'app/grace.installed.json', '-C app install'],
  ['trace', 'app/.grace/traces', `-C app trace show .grace/traces/${RUN}`],
  ['run', 'app/.grace/runs', RESUME],
  ['run-gate', 'app/.grace/gates', '-C app gate list'],
  ['run-gate-request', 'app/.grace/gates', '-C app gate list'],
  ['run-gate-answer', 'app/.grace/gates', '-C app gate list'],
  ['workspace', 'workspace/realize.yaml', '-C workspace realize glossary.yaml'],
  ['intent', 'workspace/glossary.yaml', '-C workspace realize glossary.yaml'],
  ['record', 'workspace/.realize', '-C workspace artifact list'],
  ['realization', 'workspace/.realize', '-C workspace artifact list'],
  ['heartbeat', 'registry/heartbeat.yaml', HEARTBEAT],
  ['heartbeat-state', 'cache', HEARTBEAT],
  ['ecosystem', 'registry/ecosystem.yaml', HEARTBEAT],
];

const LATER_RUN = readdirSync(join(FROZEN, '../v2/app/.grace/traces'))
  .find((file) => file.endsWith('.json'))
  .replace('.json', '');

/** The same in `fixtures/v2`. */
const STORED_LATER = [
  ['join', 'shop/registry/councils', '-C shop policy sign'],
  ['track', 'shop/registry/registry.yaml', '-C shop check'],
  ['sealed', 'home/sealed', '-C shop seal'],
  ['key', 'home/keys/root', '-C shop seal'],
  ['lock', 'app/grace.lock', '-C app install'],
  ['installed', 'app/grace.installed.json', '-C app install'],
  ['guarded-call', 'app/call.json', '-C app trace verify call.json'],
  ['run-models', 'app/.grace/models', `-C app trace show ${LATER_RUN}`],
  ['record', 'workspace/.realize/record/000000002', '-C workspace artifact list'],
];

/** What the fixtures lack. */
const PREPARED = {
  'run-gate-answer': async ({ user }) => {
    const [{ id }] = (await user.ok('-C', 'app', 'gate', 'list')).gates;
    await user.ok('-C', 'app', 'gate', 'approve', id, '--reason', 'Read it');
  },
  'heartbeat-state': ({ user }) => user.grace(...HEARTBEAT.split(' ')),
  ecosystem: ({ at }) =>
    writeFiles(at('registry'), [['ecosystem.yaml', 'format: grace/ecosystem/v1\n']]),
};

const raised = (text, kind) =>
  text.replaceAll(new RegExp(`grace/${kind}/v\\d`, 'g'), `grace/${kind}/v9`);

/** Raises a format below `place`, and gives the files that changed. */
function raise(at, kind, place) {
  const changed = Object.entries(contentsOf(at()))
    .filter(([path, text]) => path.startsWith(place) && raised(text, kind) !== text)
    .map(([path, text]) => [path, raised(text, kind)]);
  expect(changed).not.toEqual([]);
  for (const [path, text] of changed) writeFileSync(at(path), text, 'latin1');
  return Object.fromEntries(changed);
}

test.each([...STORED, ...STORED_LATER.map((row) => [...row, 'v2'])])(
  'a newer %s in %s is refused, and left as it is',
  async (kind, place, line, set) => {
    const { user, at } = frozenCopy(set);
    user.env.GRACE_CACHE = at('cache');
    await PREPARED[kind]?.({ user, at });
    const changed = raise(at, kind, place);
    const { codes } = await user.grace(...line.split(' '), '--json');
    expect(codes).toContain('newer-format');
    expect(contentsOf(at())).toMatchObject(changed);
  },
);

const SIGNED = {
  index: (it) => (it.index.format = 'grace/index/v2'),
  policy: async (it) => {
    const chain = it.get(it.index.policies);
    const follows = { policy: it.entries[0].digest, size: 1, hash: '' };
    const statement = { ...chain[0].policy.statement, format: 'grace/policy/v2', follows };
    it.index.policies = it.put([
      ...chain,
      { index: 1, policy: await it.signed(statement, 'root') },
    ]);
  },
  event: async (it) => {
    const entry = it.version(uri('dev/task/a'));
    const { statement } = it.get(entry.publication[0][1]);
    const signed = await it.signed({ ...statement, format: 'grace/event/v2' }, 'approver');
    entry.publication = [it.append(signed)];
  },
};

test.each(Object.keys(SIGNED))('a client refuses a snapshot with a newer %s', async (kind) => {
  const registry = await testRegistry();
  await registry.add('dev/task/a');
  const forged = await forgery(await registry.release());
  await SIGNED[kind](forged);
  const opening = openRegistry(memoryStore(await forged.seal()), { root: registry.root });
  await expect(opening.then((opened) => opened.get('dev/task/a'))).rejects.toMatchObject({
    code: 'newer-format',
  });
});

test('a newer checkpoint, whose signature cannot be checked, is no reason to upgrade', async () => {
  const { user, at } = frozenCopy();
  writeFileSync(
    at('snapshot/checkpoint'),
    raised(readFileSync(at('snapshot/checkpoint'), 'utf8'), 'log'),
  );
  const { json } = await user.grace('audit', 'snapshot', '--json');
  expect(json.issues).toMatchObject([{ code: 'newer-format', fix: expect.stringMatching(/^Ask/) }]);
});

test("a newer memory in a client's cache is refused", async () => {
  const { at } = frozenCopy();
  const open = () =>
    openRegistry(directoryStore(at('snapshot')), { cache: directoryStore(at('cache')) });
  await open();
  for (const [path, text] of Object.entries(contentsOf(at('cache'))))
    writeFileSync(at('cache', path), raised(text, 'memory'), 'latin1');
  await expect(open()).rejects.toMatchObject({ code: 'newer-format' });
});

test('a newer heartbeat report is refused', () => {
  const text = raised(readFileSync(join(FROZEN, 'heartbeat.json'), 'utf8'), 'heartbeat-report');
  expect(() => parseHeartbeat(text)).toThrow(expect.objectContaining({ code: 'newer-format' }));
});

const EVIDENCE = {
  evidence: (source, id) => readRun(source, uri('dev/task/reply'), id),
  'evidence-details': (source, id) => readDetails(source, { details: id }),
  'evidence-seen': readSeen,
};

test.each(Object.keys(EVIDENCE))('a newer %s is refused under its own digest', async (kind) => {
  const [text] = Object.values(raise(frozenCopy('v2').at, kind, 'snapshot/evidence'));
  await loadBlake3();
  const reading = EVIDENCE[kind]({ read: () => utf8(text) }, digestOf(text));
  await expect(reading).rejects.toMatchObject({ code: 'newer-format' });
});

test('newer packs are passed over by a client and by an audit', async () => {
  const { user, at } = frozenCopy('v2');
  const packs = Object.keys(raise(at, 'pack', 'library/packs'));
  const registry = await openRegistry(directoryStore(at('library')));
  expect(JSON.stringify((await registry.get('docs/task/style')).render({}))).toContain('rule 32');
  const { unreferenced } = await user.ok('audit', 'library');
  expect(unreferenced.map((path) => `library/${path}`).sort()).toEqual(packs);
});

test('a newer reply in the cache is asked for again', async () => {
  const { user, at } = frozenCopy('v2');
  user.env.GRACE_CACHE = at('cache');
  const calls = async () =>
    (await user.ok('-C', 'shop', 'eval', 'dev/task/reply@1.0.1', '--model', 'cmd:cat')).calls;
  await calls();
  expect(await calls()).toMatchObject({ cached: 4 });
  raise(at, 'reply', 'cache');
  expect(await calls()).toMatchObject({ cached: 0 });
});

test('no format of the source is left out here', () => {
  const sources = Object.entries(contentsOf(join(FROZEN, '../../sdk'))).filter(
    ([path]) => !/\.test\.ts$|^testing\//.test(path),
  );
  const kinds = sources.flatMap(([, text]) => [...text.matchAll(/grace\/([a-z-]+)\/v\d/g)]);
  // Grace never reads these back.
  const written = ['notices', 'plan', 'squad-claim', 'trial'];
  const tested = [...STORED, ...STORED_LATER].map(([kind]) => kind);
  tested.push(...Object.keys({ ...SIGNED, ...EVIDENCE }), 'pack', 'reply');
  const testedApart = [
    'crate',
    'memory',
    'heartbeat-report',
    'preview',
    'run-journal',
    'run-steps',
  ];
  expect(new Set(kinds.map(([, kind]) => kind))).toEqual(
    new Set([...tested, ...testedApart, ...written]),
  );
});
