// "Auditing" in docs/formats.md: every file below a verified head, made again from the log.
import { sameBytes, toBase64 } from '../bytes/binary.ts';
import { count, utf8 } from '../bytes/text.ts';
import { digestOf, type Digest } from '../fingerprint/digest.ts';
import { Ledger } from '../governance/ledger.ts';
import type { Standing } from '../governance/standing.ts';
import { bundlePath, tileFiles } from '../log/tiles.ts';
import type { Event } from '../schema/event.ts';
import { PolicyShape } from '../schema/policy.ts';
import { idOf, type Signed } from '../schema/signed.ts';
import { isChoco } from '../schema/uri.ts';
import { formatEntry, parseEntry, type LogEntry } from '../snapshot/entry.ts';
import { buildIndex, publishedIn, type Card } from '../snapshot/index-build.ts';
import { objectPath } from '../snapshot/layout.ts';
import { notApproved, readEvent } from './decisions.ts';
import { checkObject, examineUnit, type Examined } from './examine.ts';
import { readAttachment, readDocument, readFile, readObject, tampered } from './files.ts';
import { forked, type Head } from './head.ts';
import { replay, type Statements } from './replay.ts';
import { checkPin } from './unit.ts';

export interface Audit {
  head: Head;
  /** Checks every item, notes each that fails, and says whether all passed. */
  each<T>(task: string, items: readonly T[], check: (item: T) => unknown): Promise<boolean>;
  ahead?: Ahead;
}

/** Runs the checks of `examine.ts` early. Whatever it leaves is checked here. */
export interface Ahead {
  applied(ledger: Ledger): void;
  emitted(object: Digest): void;
  /** Gives `keep` each unit that passed, out of `total`. */
  units(total: number, keep: (uri: string, found: Examined) => void): Promise<void>;
  objects(all: Set<Digest>): Promise<Digest[]>;
}

/** Events are fetched and verified this far ahead of the replay. */
const EVENTS_AT_ONCE = 1024;
/** Fewer at first, so that the checks of units can begin. */
const FIRST_EVENTS = 32;

/** Returns what the log comes to, if all its events could be read. */
export async function verifyAll(audit: Audit): Promise<Ledger | undefined> {
  const entries = await checkLog(audit); // 1
  const ledger = await checkEvents(audit, entries); // 2
  const cards = ledger && (await checkUnits(audit, ledger)); // 3
  if (ledger && cards) await checkIndex(audit, ledger, cards); // 4
  return ledger;
}

export function entryAt(bytes: Uint8Array, index: number, size: number): LogEntry {
  const file = bundlePath(index, size);
  // [forbidden entry] What one verifier skipped, another might obey.
  return parseEntry(bytes, file) ?? tampered(file, 'holds an entry of no known kind');
}

async function checkLog({ head, each }: Audit): Promise<LogEntry[]> {
  const { size } = head.checkpoint;
  const entries = await head.log.entries(0, size);
  const tiles = [...tileFiles(entries)].filter(([path]) => !path.startsWith('tile/entries/'));
  await each('Checking the log', tiles, async ([path, bytes]) => {
    // [altered file] The entries prove the log, but other verifiers read the tiles of hashes.
    if (!sameBytes(await readFile(head.source, path), bytes))
      tampered(path, "does not match the log's entries");
  });
  await each('Checking policies', head.policies, async ({ index, policy: { statement } }) => {
    const [id, { follows }] = [idOf(statement), statement];
    await readObject(head.source, id, PolicyShape);
    // [retired key] A policy placed later than it was logged would keep old keys in force.
    if (!sameBytes(entries[index]!, utf8(formatEntry({ kind: 'policy', digest: id }))))
      notApproved(`The log does not have the policy ${id} at entry ${index}.`);
    // [rewritten history] The root keys signed the log as it then was.
    if (follows && toBase64(await head.log.hashAt(follows.size)) !== follows.hash)
      forked(`The policy at entry ${index} was signed for another history of the log.`);
  });
  return entries.map((bytes, index) => entryAt(bytes, index, size));
}

/** Undefined when an event cannot be read: what follows it would be judged wrongly. */
async function checkEvents(audit: Audit, entries: LogEntry[]): Promise<Ledger | undefined> {
  const { head, each, ahead } = audit;
  const [ledger, events] = [new Ledger(), new Map<Digest, Signed<Event>>()];
  const statements: Statements = {
    event: (digest) => events.get(digest)!,
    // [retired key] It could seal an index without the policy that retired it.
    policy: (digest, index) =>
      head.policies.find((one) => one.index === index)?.policy ??
      statements.refuse({ kind: 'policy', digest }, index, 'The index leaves this policy out.'),
    refuse({ kind, digest }, index, cause) {
      const file = kind === 'event' ? objectPath(digest) : bundlePath(index, entries.length);
      notApproved(`Entry ${index} should never have been sealed. ${cause}`, { file });
    },
    applied: ahead?.applied,
  };
  const read = async ({ kind, digest }: LogEntry) =>
    kind === 'event' && events.set(digest, await readEvent(head, digest));
  let whole = true;
  for (let from = 0, part; from < entries.length; from += part.length) {
    part = entries.slice(from, from + Math.min(from + FIRST_EVENTS, EVENTS_AT_ONCE));
    whole = (await each(`Checking events from entry ${from}`, part, read)) && whole;
    if (whole) await replay(ledger, part, statements);
    events.clear();
  }
  return whole ? ledger : undefined;
}

/** What the index needs of each unit that is not revoked. Undefined when one cannot be read. */
async function checkUnits(audit: Audit, ledger: Ledger): Promise<Map<string, Card> | undefined> {
  const { source } = audit.head;
  const live = publishedIn(ledger).filter(({ state }) => state !== 'tombstoned');
  const [cards, blobs] = [new Map<string, Card>(), new Map<string, () => Promise<unknown>>()];
  // Few units are imported, and a small map answers sooner than the ledger's.
  const imported = new Map<string, Standing | undefined>();
  const keep = (uri: string, { card, pins, files = [] }: Examined): void => {
    for (const file of files)
      blobs.set(`${file.digest} ${file.size}`, () => readAttachment(source, file, uri));
    card.references.forEach((to, at) => {
      if (isChoco(to)) return blobs.set(pins[at]!, () => readDocument(source, to, pins[at]!));
      const target = imported.get(to) ?? imported.set(to, ledger.published(to)).get(to);
      checkPin(uri, to, pins[at]!, target?.fingerprint);
      // The same text, of which the ledger has a copy in memory anyway.
      card.references[at] = target!.uri;
    });
    cards.set(uri, card);
  };
  await audit.ahead?.units(live.length, keep);
  const left = live.filter(({ uri }) => !cards.has(uri));
  await audit.each('Checking units', left, async (unit) =>
    keep(unit.uri, await examineUnit(source, unit)),
  );
  await audit.each('Checking attachments', [...blobs.values()], (read) => read());
  return cards.size === live.length ? cards : undefined;
}

async function checkIndex(audit: Audit, ledger: Ledger, cards: Map<string, Card>): Promise<void> {
  const { head, ahead } = audit;
  const digests = new Set<Digest>();
  const rebuilt = buildIndex(ledger, cards, (json) => {
    const digest = digestOf(json);
    digests.add(digest);
    ahead?.emitted(digest);
    return digest;
  });
  // [hidden entry] A client checks what the index says. Only this finds what it leaves out.
  if (rebuilt !== head.seal.digest) {
    const message = `The index is not the one that the log's ${count(ledger.size, 'entry', 'entries')} give. It hides or alters a state, a label or a unit.`;
    notApproved(message, { file: objectPath(head.seal.digest) });
  }
  for (const opened of [rebuilt, head.index.policies]) digests.delete(opened);
  const left = (await ahead?.objects(digests)) ?? [...digests];
  await audit.each('Checking the index', left, (digest) => checkObject(head.source, digest));
}
