import * as v from 'valibot';
import { expect, it } from 'vitest';
import { DigestShape, exact, isNewer, Text } from './shape.ts';

it('takes neither null nor a list for a mapping, and misses no required key', () => {
  const fits = (shape, ...values) => values.map((value) => v.is(exact(shape), value));
  expect(fits({}, {}, null, [])).toEqual([true, false, false]);
  expect(fits({ a: v.string() }, { a: 'a' }, {})).toEqual([true, false]);
});

it('judges a member as valibot does, whatever is piped onto it', () => {
  const list = v.array(Text);
  const shapes = [Text, DigestShape, list, exact({ a: Text }), v.optional(list)].flatMap(
    (shape) => [
      shape,
      v.optional(shape),
      v.array(shape),
      v.pipe(
        shape,
        v.check((value) => JSON.stringify(value ?? '').length > 5),
      ),
    ],
  );
  const plain = [
    undefined,
    null,
    1,
    ' ',
    'a',
    'longer',
    `blake3:${'0'.repeat(64)}`,
    {},
    { a: 'a' },
  ];
  for (const shape of shapes)
    for (const value of [...plain, [], ...plain.map((one) => [one]), ['a', ' '], Array(1), [['a']]])
      expect(v.is(exact({ one: shape }), { one: value })).toBe(v.is(shape, value));
});

it('calls only a later version of the same format newer', () => {
  const formats = ['grace/event/v2', 'grace/event/v1', 'grace/index/v2', 2];
  expect(formats.filter((format) => isNewer(format, 'grace/event/v1'))).toEqual(['grace/event/v2']);
});
