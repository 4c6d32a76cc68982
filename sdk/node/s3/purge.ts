import { wasBuilt } from '../../authoring/release/output.ts';
import { blobsOf } from '../../authoring/tree/blobs.ts';
import type { SealedLog } from '../../authoring/tree/sealed-log.ts';
import { digestOf } from '../../fingerprint/digest.ts';
import { issuesOf, type Issue } from '../../issues/issue.ts';
import { jsonOf } from '../../schema/shape.ts';
import { isUnit } from '../../schema/unit.ts';
import { publishedIn } from '../../snapshot/index-build.ts';
import { blobPath, objectPath, SKILLS_FOLDER } from '../../snapshot/layout.ts';
import { inPool } from '../../store/pool.ts';
import { REQUESTS_AT_ONCE, type Bucket } from './bucket.ts';

/**
 * What tombstoned units have left in the bucket: their attachments, and then the units, so that an
 * interrupted purge can find the rest. Other unused files stay: they may be a newer deployment's.
 */
export async function revokedFiles(
  bucket: Bucket,
  { ledger }: SealedLog,
  isLeftOver: (path: string) => boolean,
): Promise<[attachments: string[], units: string[]]> {
  const revoked = publishedIn(ledger)
    .filter(({ state }) => state === 'tombstoned')
    .map(({ fingerprint }) => fingerprint)
    .filter((fingerprint) => isLeftOver(objectPath(fingerprint)));
  const attachments = new Set<string>();
  await inPool(revoked, REQUESTS_AT_ONCE, async (fingerprint) => {
    const { bytes } = (await bucket.get(objectPath(fingerprint))) ?? {};
    const unit = bytes && digestOf(bytes) === fingerprint && jsonOf(bytes);
    for (const digest of isUnit(unit) ? blobsOf(unit) : []) attachments.add(blobPath(digest));
  });
  return [[...attachments].filter(isLeftOver).sort(), revoked.map(objectPath)];
}

/** The files for installers that an earlier deployment wrote, and that may hold a revoked skill. */
export async function formerSkills(bucket: Bucket, leftOver: readonly string[]): Promise<string[]> {
  const [paths, ours] = [leftOver.filter((path) => path.startsWith(SKILLS_FOLDER)), [] as string[]];
  await inPool(paths, REQUESTS_AT_ONCE, async (path) => {
    if (wasBuilt(path, (await bucket.get(path))?.bytes)) ours.push(path);
  });
  return ours.sort();
}

/** The new snapshot is live by now, so a failure here is no FM-08. */
export async function purge(
  bucket: Bucket,
  rounds: string[][],
): Promise<{ removed: string[]; issues: Issue[] }> {
  const removed: string[] = [];
  const remove = (path: string) => bucket.remove(path).then(() => removed.push(path));
  try {
    for (const paths of rounds) await inPool(paths, REQUESTS_AT_ONCE, remove);
    return { removed, issues: [] };
  } catch (error) {
    const issues = issuesOf(error).map((found): Issue => ({
      ...found,
      code: 'purge-failed',
      message: `The new snapshot is live, but a revoked unit's bytes may still be there. ${found.message}`,
    }));
    return { removed, issues };
  }
}
