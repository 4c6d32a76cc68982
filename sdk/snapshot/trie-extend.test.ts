import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { digestOf, loadBlake3 } from '../fingerprint/digest.ts';
import { change, compareTries, extendTrie } from './trie-extend.ts';
import { buildTrie, member } from './trie.ts';

beforeAll(loadBlake3);

const LIMIT = 120;
const values = (maxLength) =>
  fc
    .array(fc.tuple(fc.nat(400), fc.nat(40)), { maxLength, size: 'max' })
    .map((pairs) => new Map(pairs.map(([key, length]) => [`k${key}`, 'é'.repeat(length)])));

it('extends a trie to the very one that is built from nothing, as it grows and shrinks', () =>
  fc.assert(
    fc.asyncProperty(values(250), values(12), fc.boolean(), async (before, edits, empties) => {
      if (empties) for (const key of [...before.keys()].slice(edits.size)) edits.set(key, '');
      const objects = new Map();
      const load = async (digest) => JSON.parse(objects.get(digest));
      const emitting = (own) => (json) => {
        objects.set(digestOf(json), json);
        own.add(digestOf(json));
        return digestOf(json);
      };
      const build = (all, own) =>
        buildTrie(
          [...all].map(([key, value]) => member(key, JSON.stringify(value))),
          LIMIT,
          emitting(own),
        );
      const [old, fresh] = [new Set(), new Set()];
      const root = JSON.parse(build(before, old));
      const changes = [...edits].map(([key, value]) =>
        change(key, JSON.stringify(value), before.get(key)),
      );
      const extended = await extendTrie(root, changes, LIMIT, load, emitting(new Set()));
      const [lost, gained] = await compareTries(root, JSON.parse(extended), load);
      expect(extended).toBe(build(new Map([...before, ...edits]), fresh));
      const only = (some, others) => [...some].filter((one) => !others.has(one)).sort();
      expect(only(lost.nodes, new Set(gained.nodes))).toEqual(only(old, fresh));
      expect(only(gained.nodes, new Set(lost.nodes))).toEqual(only(fresh, old));
    }),
    { numRuns: 150 },
  ));
