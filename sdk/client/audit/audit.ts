import { auditEvidence } from '../../evidence/audit.ts';
import { isDigest, type Digest } from '../../fingerprint/digest.ts';
import { GraceError, isError, issue, issuesOf, warning, type Issue } from '../../issues/issue.ts';
import { tileEnd } from '../../log/tiles.ts';
import { parseCheckpoint, verifyCheckpoint } from '../../log/checkpoint.ts';
import type { Subject } from '../../schema/event.ts';
import { PolicyShape } from '../../schema/policy.ts';
import { CHECKPOINT_PATH, isDataPath } from '../../snapshot/layout.ts';
import { cancelled, httpSource, type HttpOptions } from '../../store/http.ts';
import { inPool } from '../../store/pool.ts';
import type { Folder, Source } from '../../store/store.ts';
import { verifyAll, type Audit } from '../../verify/audit.ts';
import { filesBeside, shiftOf, type Crew, type Shift } from './crew.ts';
import { checkPacks } from './packs.ts';
import { examineUnit } from '../../verify/examine.ts';
import { DISTRUST, hasCode, readObject } from '../../verify/files.ts';
import { readNote, type Expected, type Head } from '../../verify/head.ts';
import { verifyHead } from '../../verify/verify.ts';
import { checkWitnessedAge, checkWitnessOption, type Witnesses } from '../../verify/witnesses.ts';
import { cosignersOf, type Cosigner } from '../cosigners.ts';
import { checkRootOption, markOf, treesOf } from '../mark.ts';
import { verdictOf } from '../verified.ts';

export interface AuditOptions extends HttpOptions {
  root?: Digest;
  /** Checkpoints that the log must extend: `<size>:<hash>`, or the text of a checkpoint file. */
  since?: string | readonly string[];
  witnesses?: Witnesses;
  /** The clock for `witnesses.maxAge`. */
  now?: () => Date;
  /** Called for every file, so it must be cheap. */
  progress?: (task: string, done: number, total: number) => void;
}

export interface AuditReport {
  ok: boolean;
  /** "verified" only when nothing failed and the root was pinned. */
  verdict: string;
  issues: Issue[];
  pinned: boolean;
  /** How many versions have been published, tombstoned ones included. */
  units: number;
  /** How many files were read. */
  files: number;
  /** Data files that nothing refers to. A host cannot be listed, so it has none. */
  unreferenced: string[];
  /** Files beside the snapshot, such as the site's, which nothing signs. Absent if there are none or they cannot be listed. */
  unchecked?: string[];
  /** These five are absent when the checkpoint could not be verified. */
  name?: string;
  root?: Digest;
  checkpoint?: string;
  sealedAt?: string;
  demonstration?: boolean;
  /** Present when the caller or the policy names any. */
  witnesses?: Cosigner[];
}

const REQUESTS_AT_ONCE = 32;

/** Verifies a whole snapshot. Faults are in the report; it throws only for a wrong option or a cancel. */
export function audit(
  from: string | URL | Source | Folder,
  options: AuditOptions = {},
): Promise<AuditReport> {
  return auditWith(from, options, () => undefined);
}

/** The same, with any threads that `hire` gives for a snapshot of that many units. */
export async function auditWith(
  from: string | URL | Source | Folder,
  options: AuditOptions,
  hire: (units: number) => Crew | undefined,
): Promise<AuditReport> {
  checkRootOption(options.root);
  const { root, witnesses } = options;
  checkWitnessOption(witnesses);
  const expected = { root, since: treesOf(options.since), witnesses };
  const origin = typeof from === 'object' && 'read' in from ? from : httpSource(from, options);
  const [read, issues] = [new Set<string>(), [] as Issue[]];
  const source: Source = { read: (path, limits) => (read.add(path), origin.read(path, limits)) };
  let head: Head | undefined, crew: Crew | undefined, shift: Shift | undefined;
  let listing: string[] | undefined;
  try {
    head = await open(source, expected);
    checkWitnessedAge(head.cosigned, Number(options.now?.() ?? Date.now()), witnesses);
    crew = hire(head.index.count);
    shift = crew && shiftOf(crew, read, options.progress);
    const each = checker(issues, options);
    const ledger = await verifyAll({ head, ahead: shift, each });
    if (ledger && !issues.some(isError)) {
      const referencesOf = async ({ uri }: Subject) =>
        (await examineUnit(origin, ledger.published(uri)!)).card.references;
      issues.push(...(await auditEvidence({ ledger, source, referencesOf })));
    }
    for (const path of await checkPacks(origin, { head, each }, shift?.packs)) read.add(path);
    listing = await shift?.listing;
  } catch (error) {
    if (hasCode(error, 'aborted')) throw error;
    issues.push(...issuesOf(error));
  } finally {
    crew?.dismiss();
  }
  const ok = !issues.some(isError);
  const passed = shift?.passed ?? [];
  const listed =
    ok && 'list' in origin ? (listing ?? (await filesBeside(origin as Folder, passed))) : [];
  // An earlier checkpoint refers to its partial tiles, which a log must go on serving.
  const isEarlierTile = (path: string): boolean =>
    /^tile\/.*\.p\//.test(path) && tileEnd(path) < (head?.checkpoint.size ?? 0);
  const unreferenced = listed.filter(
    (path) => isDataPath(path) && !read.has(path) && !isEarlierTile(path),
  );
  const unchecked = listed.filter((path) => !isDataPath(path) && !read.has(path));
  const pinned = options.root !== undefined;
  const demonstration = head && Boolean(head.policy.registry.demonstration);
  if (ok && !pinned) {
    const message =
      'The snapshot agrees with itself, but nothing shows that it is the registry that you mean.';
    issues.push(
      warning('not-pinned', message, "Get the root from the registry's owners, and pin it."),
    );
  }
  const cosigners = head ? await cosignersOf(head, witnesses) : [];
  for (const { name } of cosigners.filter(({ at }) => !at)) {
    const fix = "Ask the registry's owners to seal again, which tells them why.";
    issues.push(warning('not-witnessed', `${name} has not cosigned this checkpoint.`, fix));
  }
  return {
    ok,
    verdict: ok ? verdictOf({ pinned, demonstration: demonstration || undefined }) : 'failed',
    issues,
    pinned,
    units: head?.index.count ?? 0,
    files: read.size + passed.length,
    unreferenced,
    ...(unchecked.length > 0 && { unchecked }),
    name: head?.policy.registry.name,
    root: head?.root,
    checkpoint: head && markOf(head.checkpoint),
    sealedAt: head?.seal.at,
    demonstration,
    ...(cosigners.length > 0 && { witnesses: cosigners }),
  };
}

function checker(issues: Issue[], { progress, signal }: AuditOptions): Audit['each'] {
  return async (task, items, check) => {
    const before = issues.length;
    let done = 0;
    await inPool(items, REQUESTS_AT_ONCE, async (item) => {
      try {
        if (signal?.aborted) cancelled();
        await check(item);
      } catch (error) {
        if (hasCode(error, 'aborted', 'unreachable')) throw error;
        issues.push(...issuesOf(error));
      }
      progress?.(task, ++done, items.length);
    });
    return issues.length === before;
  };
}

/** A checkpoint whose size was changed points at the wrong bundle, which must not take the blame alone. */
async function open(source: Source, expected: Expected): Promise<Head> {
  const note = await readNote(source);
  try {
    return await verifyHead(source, note, expected);
  } catch (error) {
    if (!(error instanceof GraceError) || !error.issues[0]?.file?.startsWith('tile/')) throw error;
    const root = `blake3:${parseCheckpoint(note)?.origin.slice(-64)}`;
    const first = isDigest(root)
      ? await readObject(source, root, PolicyShape).catch(() => undefined)
      : undefined;
    if (first && (await verifyCheckpoint(note, first.registry.log_key))) throw error;
    const message =
      'The checkpoint does not fit the log, and no key that could be found has signed it.';
    throw new GraceError([
      issue('tampered', message, DISTRUST, { file: CHECKPOINT_PATH }),
      ...error.issues,
    ]);
  }
}
