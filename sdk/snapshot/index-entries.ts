// The values of the index's two tries, written straight as canonical JSON: an audit writes them all.
// Keys come in sorted order, and no URI, version, digest or state holds a character that needs an escape.
import { byCodeUnit } from '../bytes/text.ts';
import type { Gate } from '../governance/gate.ts';
import type { Ledger } from '../governance/ledger.ts';
import { decisionOf, type Standing } from '../governance/standing.ts';
import { isUsable } from '../schema/lifecycle.ts';
import { versionIn } from '../schema/uri.ts';
import { compareVersions } from '../schema/version.ts';
import type { NameEntry, Proof, VersionEntry } from './index-shape.ts';

/** A published version, with all that the index says of it. */
export interface Version extends Pick<VersionEntry, 'references' | 'dependants'> {
  standing: Standing;
  /** That of its card. Only a name's leader needs it. */
  about?: string;
}

/** Many units share one publication. */
const PROOFS = new WeakMap<Gate, string>();

export function proofOf(gate: Gate): Proof {
  return gate.events.map(({ index, id }) => [index, id]);
}

function proofJson(gate: Gate): string {
  return PROOFS.get(gate) ?? PROOFS.set(gate, JSON.stringify(proofOf(gate))).get(gate)!;
}

function optional(key: string, json: string | false | undefined): string {
  return json ? `"${key}":${json},` : '';
}

function urisJson(uris: VersionEntry['dependants'] = []): string | false {
  if (!Array.isArray(uris)) return JSON.stringify(uris);
  return uris.length > 0 && `["${uris.join('","')}"]`;
}

/** A `NameEntry`. `versions` are all of the name's, in the order of their URIs. */
export function nameEntry(ledger: Ledger, name: string, versions: readonly Version[]): string {
  const entries = versions.map((one) => `"${versionIn(one.standing.uri)}":${entryOf(one, ledger)}`);
  const labels = labelEntries(ledger, name);
  return `{${optional('labels', labels && JSON.stringify(labels))}"versions":{${entries.join()}}}`;
}

function entryOf({ standing, references, dependants }: Version, ledger: Ledger): string {
  const { fingerprint, state, publication } = standing;
  const decision = decisionOf(standing);
  return (
    '{' +
    optional('decision', decision !== publication && proofJson(ledger.gate(decision!))) +
    optional('dependants', urisJson(dependants)) +
    `"fingerprint":"${fingerprint}","publication":${proofJson(ledger.gate(publication!))},` +
    optional('references', urisJson(references)) +
    `"state":"${state}"}`
  );
}

function labelEntries(ledger: Ledger, name: string): NameEntry['labels'] {
  const labels = ledger.labels.get(name);
  if (!labels) return undefined;
  return [...labels.keys()].sort(byCodeUnit).map((label) => {
    const gate = ledger.lastMove(name, label)!;
    const { remove, units } = gate.request;
    const move = [ledger.precedents.get(gate.id), gate].flatMap((one) => (one ? proofOf(one) : []));
    return { label, move, version: remove ? undefined : versionIn(units[0]!.uri) };
  });
}

/** A `CatalogRow`, from a name's leader and the number of its versions. */
export function catalogRow({ standing: { state, uri }, about }: Version, versions: number): string {
  const own = about ? `${about},` : '';
  return `{"state":"${state}",${own}"version":"${versionIn(uri)}","versions":${versions}}`;
}

/** The catalog shows the newest usable version, or else the newest. */
export function leaderOf(versions: readonly Version[]): Version {
  return versions.reduce((best, next) => (leads(next, best) ? next : best));
}

function leads({ standing: a }: Version, { standing: b }: Version): boolean {
  const lead = Number(isUsable(a.state)) - Number(isUsable(b.state));
  return (lead || compareVersions(versionIn(a.uri), versionIn(b.uri))) > 0;
}
