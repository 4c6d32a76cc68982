import { strictText, utf8 } from '../../bytes/text.ts';
import { carriedFor } from '../../evidence/citation.ts';
import { canonicalJson } from '../../fingerprint/canonical.ts';
import type { Digest } from '../../fingerprint/digest.ts';
import { issue, type Issue } from '../../issues/issue.ts';
import { tileFiles } from '../../log/tiles.ts';
import type { Event, Subject } from '../../schema/event.ts';
import type { Settings } from '../../schema/policy.ts';
import type { Signed } from '../../schema/signed.ts';
import type { Unit } from '../../schema/unit.ts';
import { formatEntry } from '../../snapshot/entry.ts';
import { cardOf } from '../../snapshot/index-build.ts';
import { blobPath, CHECKPOINT_PATH, objectPath } from '../../snapshot/layout.ts';
import type { Source, Store } from '../../store/store.ts';
import { blobsOf, intactBlob } from '../tree/blobs.ts';
import type { LogSource } from '../tree/log-cache.ts';
import { readSealed, readSealedLog, replayed, type SignedLog } from '../tree/sealed-log.ts';
import type { Progress } from '../tree/tree.ts';
import { packable, packsFor, writePacks } from './packs.ts';
import { acceptIndex, rebuilt, type CardReader } from './sealed-index.ts';

export interface Built {
  root: Digest;
  registry: Settings;
  checkpoint: string;
  /** How many units the snapshot carries. Tombstoned ones are not among them. */
  units: number;
  /** Attachments and evidence that the tree has lost. All else was written, so no revocation waits. */
  issues: Issue[];
}

/** A snapshot that is being written, whole or in part. */
export interface Writing {
  source: Source;
  log: SignedLog;
  write: Store['write'];
  /** The blobs to copy at the end, each with a unit that carries it. */
  blobs: Map<Digest, string>;
}

/**
 * Writes each data file of the last seal's snapshot once, the checkpoint last. It needs no key and
 * reads only `log/`, `blobs/` and `evidence/`, so the bytes are the same on any machine.
 */
export async function buildSnapshot(
  source: LogSource,
  write: Store['write'],
  progress: Progress = () => {},
  signed?: SignedLog,
): Promise<Built> {
  const log = signed ? await replayed(source, signed) : await readSealedLog(source);
  const writing: Writing = { source, log, write, blobs: new Map() };
  const references = new Map<string, string[]>();
  const cardFor: CardReader = async (unit) => {
    const card = cardOf(await writeUnit(writing, unit));
    references.set(unit.uri, card.references);
    return card;
  };
  const index = await rebuilt(source, log.ledger, cardFor, progress);
  const objects = await acceptIndex(index, log);
  for (const [path, bytes] of index.files) await write(path, bytes);
  await writePacks(writing, (await packsFor(log, [objects], packable(log.ledger, references)))!);
  return { ...(await writeRest(writing, 0)), units: references.size };
}

/** Writes the files that a snapshot has for one unit. */
export async function writeUnit(
  { source, write, blobs }: Writing,
  { uri, fingerprint }: Subject,
): Promise<Unit> {
  const bytes = await readSealed(source, fingerprint);
  const unit = JSON.parse(strictText(bytes)) as Unit;
  for (const digest of blobsOf(unit)) blobs.set(digest, uri);
  await write(objectPath(fingerprint), bytes);
  return unit;
}

/** Writes the files that a snapshot has for the entry at one place in the log. */
async function writeEntry({ source, log, write }: Writing, index: number): Promise<Issue[]> {
  const { kind, digest } = log.entries[index]!;
  if (kind === 'policy') await write(objectPath(digest), policyBytes(log, index));
  if (kind !== 'event') return [];
  const bytes = await readSealed(source, digest);
  await write(objectPath(digest), bytes);
  const { files, issues } = await evidenceFor(source, bytes);
  for (const file of files) await write(file, (await source.read(file))!);
  return issues;
}

export function evidenceFor(source: Source, event: Uint8Array): ReturnType<typeof carriedFor> {
  return carriedFor(source, (JSON.parse(strictText(event)) as Signed<Event>).statement.reason);
}

export function policyBytes({ ledger }: SignedLog, index: number): Uint8Array {
  return utf8(canonicalJson(ledger.policies.find((one) => one.index === index)!.policy.statement));
}

export function tilesOf({ entries }: SignedLog): Map<string, Uint8Array> {
  return tileFiles(entries.map((entry) => utf8(formatEntry(entry))));
}

/** What follows the units and the index: the entries from `from` on, blobs, tiles, the checkpoint. */
export async function writeRest(writing: Writing, from: number): Promise<Omit<Built, 'units'>> {
  const { log, write } = writing;
  const { checkpoint, entries, ledger } = log;
  const issues: Issue[] = [];
  for (let at = from; at < entries.length; at++) issues.push(...(await writeEntry(writing, at)));
  issues.push(...(await copyBlobs(writing)));
  for (const [path, bytes] of tilesOf(log)) await write(path, bytes);
  await write(CHECKPOINT_PATH, utf8(checkpoint));
  return { root: ledger.root, registry: ledger.policy.registry, checkpoint, issues };
}

async function copyBlobs({ source, write, blobs }: Writing): Promise<Issue[]> {
  const issues: Issue[] = [];
  for (const [digest, uri] of blobs) {
    const file = blobPath(digest);
    const bytes = await intactBlob(source, digest);
    if (bytes) await write(file, bytes);
    else
      issues.push(
        issue(
          'FM-01',
          `${file}, which ${uri} carries, is missing or changed.`,
          'Restore it from git and build again.',
          { uri, file },
        ),
      );
  }
  return issues;
}
