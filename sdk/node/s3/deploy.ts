import { wasBuilt } from '../../authoring/release/output.ts';
import { checkDeployed } from '../../authoring/release/deployed.ts';
import { forget, type LogSource } from '../../authoring/tree/log-cache.ts';
import { readSignedLog, replayed, type SignedLog } from '../../authoring/tree/sealed-log.ts';
import type { Progress } from '../../authoring/tree/tree.ts';
import { sameBytes } from '../../bytes/binary.ts';
import { looseText, utf8 } from '../../bytes/text.ts';
import { fail, type Issue } from '../../issues/issue.ts';
import { tileEnd } from '../../log/tiles.ts';
import { witnessesOf } from '../../schema/witnesses.ts';
import { contentTypeOf } from '../../snapshot/content-type.ts';
import { CHECKPOINT_PATH, isDataPath, SKILLS_INDEX_PATH } from '../../snapshot/layout.ts';
import { inPool } from '../../store/pool.ts';
import { cosignedTimes } from '../../verify/witnesses.ts';
import { REQUESTS_AT_ONCE, type Bucket, type Listed } from './bucket.ts';
import { formerSkills, purge, revokedFiles } from './purge.ts';
import { survey } from './survey.ts';

export interface DeployOptions {
  /** The site's files, which go beside the snapshot. */
  site: ReadonlyMap<string, Uint8Array>;
  /** Looks at every file, whatever this machine remembers, and removes the packs of earlier seals. */
  full?: boolean;
  dryRun?: boolean;
  progress?: Progress;
}

export interface Deployed {
  log: SignedLog;
  /** In the order of upload. */
  uploaded: string[];
  bytes: number;
  /** How many files were there already. */
  unchanged: number;
  removed: string[];
  issues: Issue[];
}

/** The bucket's checkpoint, which the log at hand extends. */
interface Live {
  size: number;
  etag?: string;
  note?: Uint8Array;
}

const CHECKPOINT_ATTEMPTS = 4;
const PACK = /^packs\/[0-9a-f]{64}\.(json|zz)$/;

/** Until the checkpoint is written, readers see the old snapshot; nothing that it needs is touched. */
export async function deploy(
  source: LogSource,
  bucket: Bucket,
  { site, full, dryRun, progress = () => {} }: DeployOptions,
): Promise<Deployed> {
  if (full) await forget(source);
  const log = await readSignedLog(source);
  // Where the right to list is kept to one folder, S3 answers 403 for a key that is missing.
  const isThere = (await bucket.list(CHECKPOINT_PATH)).has(CHECKPOINT_PATH);
  const live: Live = isThere ? await liveCheckpoint(bucket, log) : { size: 0 };
  const { listing, wanted, missing, update } = await survey(source, log, bucket, live.note, {
    site,
    progress,
  });
  const isNew = ![...wanted].some((path) => isDataPath(path) && listing.has(path));
  await settleDoubts(bucket, missing, listing, live, isNew);
  const { issues: lost } = update.built;
  // An attachment that the tree has lost is still needed by its unit.
  for (const { file = '' } of lost) wanted.add(file);
  const isLeftOver = (path: string): boolean => listing.has(path) && !wanted.has(path);
  // An update follows a deployment that purged all, and revokes nothing itself.
  const [attachments, units] = update.stale
    ? [[], []]
    : await revokedFiles(bucket, await replayed(source, log), isLeftOver);
  const leftOver = [...listing.keys()].filter(isLeftOver);
  // An update wants only the packs that changed, so it cannot tell which of the others are in use.
  const sweeps = !update.stale && (full || units.length > 0);
  // An earlier pack may hold a revoked unit. It goes first, as the unit is what a second purge finds.
  const packs = sweeps ? leftOver.filter((path) => PACK.test(path)) : [];
  const rounds = [await formerSkills(bucket, leftOver), [...attachments, ...packs], units];
  const advances = await isBehind(live, log);
  const uploaded = [...missing.keys(), ...(advances ? [CHECKPOINT_PATH] : [])];
  const report = {
    log,
    uploaded,
    bytes: [...missing.values()].reduce((sum, bytes) => sum + bytes.length, 0),
    unchanged: wanted.size + update.untouched - uploaded.length,
    removed: rounds.flat(),
    issues: lost,
  };
  if (dryRun) return report;
  await upload(bucket, missing, listing, progress);
  if (advances) await advance(bucket, log, live);
  const { removed, issues } = await purge(bucket, rounds);
  if (issues.length === 0) await update.finish();
  return { ...report, removed, issues: [...lost, ...issues] };
}

async function liveCheckpoint(bucket: Bucket, log: SignedLog): Promise<Live> {
  const found = await bucket.get(CHECKPOINT_PATH);
  if (!found) return { size: 0 };
  return {
    size: checkDeployed(log, found.bytes, bucket.name),
    etag: found.etag,
    note: found.bytes,
  };
}

/** Witnesses may cosign a seal that is live already. A copy that would take a cosignature away stays here. */
async function isBehind({ size, note }: Live, log: SignedLog): Promise<boolean> {
  if (!note || size < log.entries.length) return true;
  const keys = witnessesOf(log.ledger.policy.registry).map(({ key }) => key);
  const theirs = await cosignedTimes(looseText(note), keys);
  const gains = (await cosignedTimes(log.checkpoint, keys)).map(
    (time = 0, at) => time - (theirs[at] ?? 0),
  );
  return gains.some((gain) => gain > 0) && gains.every((gain) => gain >= 0);
}

/** An encrypted bucket's ETags are no MD5, so what seems to differ is read before it is replaced. */
async function settleDoubts(
  bucket: Bucket,
  missing: Map<string, Uint8Array>,
  listing: Map<string, Listed>,
  live: Live,
  isNew: boolean,
): Promise<void> {
  const doubtful = [...missing].filter(([path]) => listing.has(path));
  await inPool(doubtful, REQUESTS_AT_ONCE, async ([path, bytes]) => {
    if (listing.get(path)?.size === bytes.length && (await holds(bucket, path, bytes))) {
      return missing.delete(path);
    }
    if (path.startsWith('tile/') && tileEnd(path) > live.size) rivalTile(bucket, path);
    const isForeignIndex =
      path === SKILLS_INDEX_PATH && !wasBuilt(path, (await bucket.get(path))?.bytes);
    if (isNew || isForeignIndex) {
      const fix =
        'Deploy into a folder of its own, as in s3://bucket/prompts, or remove that file.';
      fail('deployed-other', `${bucket.name} holds another site's ${path}.`, fix);
    }
  });
}

async function holds(bucket: Bucket, path: string, bytes: Uint8Array): Promise<boolean> {
  const found = await bucket.get(path);
  return found !== undefined && sameBytes(found.bytes, bytes);
}

/** Two seals of one size give their tiles one name. Overwriting would break the one that wins. */
function rivalTile(bucket: Bucket, path: string): never {
  fail(
    'forked-log',
    `${bucket.name}/${path} belongs to another seal, whose deployment has not finished.`,
    'Wait for that deployment and bring in its log/. If it was abandoned, delete that file and deploy again.',
  );
}

function headersOf(path: string): Record<string, string> {
  const lasting = isDataPath(path) && path !== CHECKPOINT_PATH;
  const cache = lasting ? 'max-age=31536000, immutable' : 'no-cache';
  return { 'cache-control': cache, 'content-type': contentTypeOf(path) };
}

async function upload(
  bucket: Bucket,
  missing: Map<string, Uint8Array>,
  listing: Map<string, Listed>,
  progress: Progress,
): Promise<void> {
  let done = 0;
  const put = async ([path, bytes]: [string, Uint8Array]): Promise<void> => {
    const isNewTile = path.startsWith('tile/') && !listing.has(path);
    const headers = { ...headersOf(path), ...(isNewTile && { 'if-none-match': '*' }) };
    const written = await bucket.put(path, bytes, headers);
    if (!written && !(await holds(bucket, path, bytes))) rivalTile(bucket, path);
    progress('Uploading', ++done, missing.size);
  };
  // A unit goes before its attachments, because it is by the unit that a purge finds them.
  // The index of skills goes after the files that it names.
  const turnOf = (path: string): number =>
    path.startsWith('objects/') ? 0 : path === SKILLS_INDEX_PATH ? 2 : 1;
  for (const turn of [0, 1, 2])
    await inPool(
      [...missing].filter(([path]) => turnOf(path) === turn),
      REQUESTS_AT_ONCE,
      put,
    );
}

/** Replaces only the checkpoint that was checked. When another has come, that is checked too. */
async function advance(bucket: Bucket, log: SignedLog, first: Live): Promise<void> {
  let live = first;
  for (let attempt = 0; attempt < CHECKPOINT_ATTEMPTS; attempt++) {
    const condition: Record<string, string> =
      live.etag === undefined ? { 'if-none-match': '*' } : { 'if-match': live.etag };
    if (live.etag === '') break;
    const headers = { ...headersOf(CHECKPOINT_PATH), ...condition };
    if (await bucket.put(CHECKPOINT_PATH, utf8(log.checkpoint), headers)) return;
    live = await liveCheckpoint(bucket, log);
    // The write had succeeded, and its answer was lost.
    if (!(await isBehind(live, log))) return;
  }
  fail(
    'FM-08',
    `${bucket.name} does not accept a conditional write of the checkpoint.`,
    'Use a store that gives strong ETags and honours If-Match, with no proxy that changes them.',
  );
}
