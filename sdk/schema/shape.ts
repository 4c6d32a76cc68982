import * as v from 'valibot';
import { exactText } from '../bytes/text.ts';
import { isDigest } from '../fingerprint/digest.ts';
import { fail } from '../issues/issue.ts';
import { isPublicKey } from '../log/ed25519.ts';

/** Shapes only check. They never transform, so what was hashed is what is used. */
export type Shape<T> = v.GenericSchema<T>;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

type Test = (value: unknown) => boolean;

const TESTS = new WeakMap<v.GenericSchema, Test>();

function tested<S extends v.GenericSchema>(shape: S, test: Test): S {
  TESTS.set(shape, test);
  return shape;
}

/** What `v.is` says of this shape. valibot would copy each list and make a result for each value. */
function testOf(shape: v.GenericSchema): Test {
  const known = TESTS.get(shape);
  if (known) return known;
  if (v.isOfType('optional', shape) && !('pipe' in shape)) {
    const test = testOf((shape as v.OptionalSchema<v.GenericSchema, undefined>).wrapped);
    return (value) => value === undefined || test(value);
  }
  if (v.isOfType('array', shape) && !('pipe' in shape)) {
    const test = testOf((shape as v.ArraySchema<v.GenericSchema, undefined>).item);
    return (value) => Array.isArray(value) && value.findIndex((item) => !test(item)) < 0;
  }
  return (value) => v.is(shape, value);
}

/**
 * Adds a check of a mapping's keys. valibot's own strict object stops at the first unknown key,
 * takes a list for a mapping, and passes over `__proto__`, `constructor` and `prototype`.
 */
function withKeys<S extends v.GenericSchema>(
  base: S,
  allows: (key: string) => boolean,
  known: string[],
  fits: (input: Record<string, unknown>) => boolean,
): S {
  const shape: S = {
    ...base,
    '~run'(dataset, config) {
      const input = dataset.value;
      if (isMapping(input) && fits(input)) return { typed: true, value: input };
      const found = { kind: 'schema', input, expected: null, received: '', message: '' } as const;
      if (!isMapping(input)) {
        return {
          typed: false,
          value: input,
          issues: [{ ...found, type: 'object', expected: 'Object' }],
        };
      }
      const result = base['~run'](dataset, config);
      const issues: v.GenericIssue[] = result.issues ?? [];
      for (const key in input) {
        if (allows(key)) continue;
        const path = { type: 'object', origin: 'key', input, key, value: input[key] } as const;
        issues.push({ ...found, type: 'unknown_key', requirement: known, path: [path] });
      }
      return issues.length > 0 ? { typed: false, value: input, issues } : result;
    },
  };
  return tested(shape, (value) => isMapping(value) && fits(value));
}

/** Most mappings are valid and use few of their keys, so `fits` looks only at those, and copies nothing. */
function mapping<E extends v.ObjectEntries>(
  entries: E,
  isFree: (key: string) => boolean,
): v.ObjectSchema<E, undefined> {
  const tests = new Map(Object.entries(entries).map(([key, shape]) => [key, testOf(shape)]));
  const required = [...tests.keys()].filter((key) => entries[key]!.type !== 'optional');
  const fits = (input: Record<string, unknown>): boolean => {
    for (const key in input) {
      const test = tests.get(key);
      if (!(test ? test(input[key]) : isFree(key))) return false;
    }
    return required.every((key) => key in input);
  };
  return withKeys(
    v.object(entries),
    (key) => tests.has(key) || isFree(key),
    [...tests.keys()],
    fits,
  );
}

/** A mapping that people write: these keys, and any that start with `x-`. */
export function fields<const E extends v.ObjectEntries>(entries: E): v.ObjectSchema<E, undefined> {
  return mapping(entries, (key) => key.startsWith('x-'));
}

/** A mapping that Grace writes: these keys and no others. */
export function exact<const E extends v.ObjectEntries>(entries: E): v.ObjectSchema<E, undefined> {
  return mapping(entries, () => false);
}

const UNCHECKED_KEYS = ['__proto__', 'constructor', 'prototype'];

export function dictionary<T>(key: Shape<string>, value: Shape<T>): Shape<Record<string, T>> {
  const allows = (name: string): boolean => !UNCHECKED_KEYS.includes(name);
  return withKeys(v.record(key, value), allows, [], (input) =>
    Object.keys(input).every((name) => allows(name) && v.is(key, name) && v.is(value, input[name])),
  );
}

/** Text that matches `pattern`. `what` completes "… must be". */
export function matching(pattern: RegExp, what: string): Shape<string> {
  const shape = v.pipe(v.string(), v.regex(pattern, what));
  return tested(shape, (value) => typeof value === 'string' && pattern.test(value));
}

export function whole(least: number): Shape<number> {
  return v.pipe(
    v.number(),
    v.safeInteger('a whole number'),
    v.minValue(least, `at least ${least}`),
  );
}

export const Text: Shape<string> = matching(/\S/, 'text that is not blank');

export const DigestShape: Shape<string> = tested(
  v.pipe(
    v.string(),
    v.check((text) => isDigest(text), '"blake3:" and 64 hexadecimal digits'),
  ),
  isDigest,
);

export const PublicKeyShape: Shape<string> = v.pipe(
  v.string(),
  v.check((text) => isPublicKey(text), 'a public key as `grace key list` prints it'),
);

/** UTC, to the millisecond, as `Date.toISOString` writes it. */
export const TimeShape: Shape<string> = v.pipe(v.string(), v.check(isTime, 'a UTC time'));

export function isTime(text: string): boolean {
  return /^\d{4}-/.test(text) && new Date(text).toJSON() === text;
}

/** Whether `format` is a later version of `known`, such as `grace/event/v2`. */
export function isNewer(format: unknown, known: string): format is string {
  const stem = known.replace(/\d+$/, '');
  if (typeof format !== 'string' || !format.startsWith(stem)) return false;
  return Number(format.slice(stem.length)) > Number(known.slice(stem.length));
}

export function refuseNewer(format: unknown, known: string, file?: string): void {
  if (!isNewer(format, known)) return;
  fail(
    'newer-format',
    `The format is ${format}; this version of Grace reads ${known}.`,
    'Upgrade Grace.',
    { file },
  );
}

/** The same for a part of a value that has a format of its own. */
export function refuseNewerPart(shape: Shape<unknown>, value: unknown, file?: string): void {
  for (const { type, input, expected } of v.safeParse(shape, value).issues ?? []) {
    if (type === 'literal' && expected?.startsWith('"grace/'))
      refuseNewer(input, expected.slice(1, -1), file);
  }
}

/** The JSON value of text or of UTF-8 bytes, or undefined when they are absent or not JSON. */
export function jsonOf(content: Uint8Array | string | undefined): unknown {
  const text = exactText(content);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
