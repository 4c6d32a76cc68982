import { beforeAll, expect, it } from 'vitest';
import { strictText, utf8 } from '../bytes/text.ts';
import { digestOf, loadBlake3 } from '../fingerprint/digest.ts';
import { crateOf, cratePath, packShelf, partsIn, sliceShelf } from './crate.ts';
import { packPath } from './layout.ts';

beforeAll(loadBlake3);

const named = (length) => Array.from({ length }, (_, n) => digestOf(`${n}`));
const lengthsOf = ({ crates }) => crates.map(([, parts]) => parts.length);
const partsOf = (...contents) => contents.map((bytes, n) => [packPath(digestOf(`${n}`)), bytes]);

it.each([
  [8, []],
  [9, [9]],
  [39, [16, 16, 7]],
])('puts %i packs in crates of %j', (count, lengths) => {
  const shelf = packShelf({ packs: named(count).map((name, at) => [at, name]) });
  expect(lengthsOf(shelf)).toEqual(lengths);
});

it.each([
  [16_384, []],
  [16_385, Array(8).fill(2)],
  [100_000, Array(8).fill(8)],
  [262_145, []],
])('puts the slices of %i units in crates of %j', (count, lengths) => {
  expect(lengthsOf(sliceShelf({ count, units: { children: named(64) } }))).toEqual(lengths);
});

it('is named and written as the manual says', () => {
  const [a, b] = ['packs/' + 'a'.repeat(64) + '.json', 'packs/' + 'b'.repeat(64) + '.json'];
  const name = digestOf(`grace/crate/v1\n${a}\n${b}`).slice('blake3:'.length);
  expect(cratePath([a, b])).toBe(`packs/${name}.zz`);
  expect(
    strictText(
      crateOf([
        [a, utf8('é')],
        [b, utf8('two')],
      ]),
    ),
  ).toBe(`{"format":"grace/crate/v1","parts":[["${a}",2],["${b}",3]]}\nétwo`);
});

it('gives back its parts, and leaves out one that would make it too large', () => {
  const large = new Uint8Array(9 * 2 ** 20);
  const parts = partsIn(crateOf(partsOf(large, large, utf8('a\nb'))));
  expect(parts.map(([, { length }]) => length)).toEqual([large.length, 0, 3]);
  expect(parts[2]).toEqual([packPath(digestOf('2')), utf8('a\nb')]);
});

it.each([
  ['a byte too many', (text) => `${text}!`],
  ['a byte too few', (text) => text.slice(0, -1)],
  ['another format', (text) => text.replace('v1', 'v2')],
  ['more in its first line', (text) => text.replace('{', '{"note":1,')],
  ['a path outside packs/', (text) => text.replace('packs/', '../')],
  ['no first line', (text) => text.replace('\n', '')],
])('has no parts with %s', (_, change) => {
  const text = strictText(crateOf(partsOf(utf8('one'), utf8('two'))));
  expect(partsIn(utf8(text))).toHaveLength(2);
  expect(partsIn(utf8(change(text)))).toEqual([]);
});
