// Steps 9 and 10: from a reference to a version's entry in the index.
import type { Digest } from '../fingerprint/digest.ts';
import type { Gate } from '../governance/gate.ts';
import { fail } from '../issues/issue.ts';
import type { LabelEvent } from '../schema/event.ts';
import { isUsable, type State } from '../schema/lifecycle.ts';
import type { Unit } from '../schema/unit.ts';
import { nameIn, URI_PATTERN, uriAt, versionIn, type Reference } from '../schema/uri.ts';
import { compareVersions } from '../schema/version.ts';
import { NameEntryShape, type NameEntry, type VersionEntry } from '../snapshot/index-shape.ts';
import { objectPath } from '../snapshot/layout.ts';
import { lookUp, TrieNodeShape, type LoadNode, type TrieNode } from '../snapshot/trie.ts';
import { checkDecision, checkMove, type Approval } from './decisions.ts';
import { readObject, shaped } from './files.ts';
import { forked, wentBack, type Head } from './head.ts';
import { unwatched, type Watch } from './links.ts';
import { once } from './once.ts';

/** A unit that passed every check, with all that it pins. */
export interface Checked {
  uri: string;
  fingerprint: Digest;
  state: State;
  unit: Unit;
  successor?: string;
  approval?: Approval;
  pins: Map<string, Checked | string>;
}

/** What a client has seen, and will not go back on. */
export interface Seen {
  /** By root, name and label: the latest move. */
  label: { move: number; id: Digest; version?: string };
  /** By root and URI. */
  revoked: true;
}

export interface Memory<Facts> {
  /** What this process knows, and what others left for it. The caller must honour all of it. */
  recall<Kind extends keyof Facts>(kind: Kind, key: string): Promise<Facts[Kind][]>;
  keep<Kind extends keyof Facts>(kind: Kind, key: string, fact: Facts[Kind]): Promise<void>;
}

/** What a client knows beyond any one snapshot. */
export interface Knowledge<Facts = Seen> {
  memory: Memory<Facts>;
  /** The revocations that this process has met, for the units that were handed out before. */
  revoked: Set<string>;
  /** The longest log that it has verified, in which such a unit can be looked up again. */
  newest?: View;
}

export function refuseUnusable(uri: string, state: State, reason?: string): never {
  const code = state === 'tombstoned' ? 'revoked' : 'archived';
  fail(code, `${uri} has been ${code}${reason ? `: ${reason}` : '.'}`, 'Move to another version.', {
    uri,
  });
}

export function newestFirst(entry?: NameEntry): [string, VersionEntry][] {
  return Object.entries(entry?.versions ?? {}).sort(([a], [b]) => compareVersions(b, a));
}

/** Answers questions about one snapshot, and does each check once. */
export class View {
  readonly head: Head;
  readonly known: Knowledge;
  readonly checked: Map<string, Promise<Checked>> = new Map();
  readonly #nodes = new Map<string, Promise<TrieNode>>();
  readonly #entries = new Map<string, NameEntry>();

  constructor(head: Head, known: Knowledge) {
    this.head = head;
    this.known = known;
    if (head.checkpoint.size >= (known.newest?.head.checkpoint.size ?? 0)) known.newest = this;
  }

  readonly node: LoadNode = (digest) =>
    once(this.#nodes, digest, () => readObject(this.head.source, digest, TrieNodeShape));

  /** Undefined when the index proves that there is no such name. */
  async entry(name: string): Promise<NameEntry | undefined> {
    const [{ index, seal }, known] = [this.head, this.#entries.get(name)];
    if (known) return known;
    const value = await lookUp(index.units, name, this.node);
    if (value === undefined) return undefined;
    this.#entries.set(name, shaped(NameEntryShape, value, objectPath(seal.digest)));
    return this.#entries.get(name);
  }

  async version(uri: string): Promise<VersionEntry | undefined> {
    if (!URI_PATTERN.test(uri)) return undefined;
    return (await this.entry(nameIn(uri)))?.versions[versionIn(uri)];
  }

  /** [withheld file] Absence is believed only when the sealed index proves it. */
  async listed(uri: string): Promise<VersionEntry> {
    return (await this.version(uri)) ?? notFound(nameIn(uri), versionIn(uri), []);
  }

  /** A label's latest move, which must be no earlier than any that was seen before. */
  async move(name: string, label: string): Promise<Gate<LabelEvent> | undefined> {
    const key = `${this.head.root} ${name}:${label}`;
    const entry = await this.entry(name);
    const claim = entry?.labels?.find((one) => one.label === label);
    const gate = entry && claim && (await checkMove(this.head, name, entry, claim));
    const move = gate?.request.move ?? 0;
    for (const seen of await this.known.memory.recall('label', key)) {
      const [message, place] = [`${name}:${label} is at move ${move}`, `${name}:${label}`];
      // [label rollback] An earlier move was approved too, so only memory tells it from the latest.
      if (seen.move > move) wentBack(`${message}, but it was at move ${seen.move} before.`, place);
      // [fork] Two rival moves can both be approved, but one log takes only one.
      if (seen.move === move && seen.id !== gate?.id)
        forked(`${message}, but that was another move before.`, place);
    }
    if (gate)
      await this.known.memory.keep('label', key, { move, id: gate.id, version: claim.version });
    return gate;
  }

  /** The gate behind a unit's state. A revocation is remembered for ever. */
  async decision(uri: string, entry: VersionEntry): Promise<Gate | undefined> {
    const { memory, revoked } = this.known;
    const key = `${this.head.root} ${uri}`;
    const gate = await checkDecision(this.head, uri, entry);
    if (entry.state === 'tombstoned') {
      revoked.add(uri);
      await memory.keep('revoked', key, true);
    } else if ((await memory.recall('revoked', key)).length > 0) {
      // [hidden revocation] The publication's proof stays good, so the log key could show it alone.
      revoked.add(uri);
      refuseUnusable(uri, 'tombstoned', 'this snapshot does not say so, but another did.');
    }
    return gate;
  }

  /** The URI that a reference stands for. A label never falls back to another version. */
  async resolve(
    { name, version, label }: Reference,
    active = false,
    watch: Watch = unwatched,
  ): Promise<string> {
    const versions = newestFirst(await watch('index', () => this.entry(name)));
    if (label) {
      const uri = await watch('label', async () => {
        const request = (await this.move(name, label))?.request;
        if (request && !request.remove) return request.units[0]!.uri;
        const fix = 'Ask for a version, or have the council set the label.';
        // [forged label] Else hiding a label would hand out the newest version in its place.
        if (versions.length > 0) fail('no-such-label', `${name} has no label ${label}.`, fix);
      });
      if (uri) return uri;
    }
    const wanted = versions.filter(([one]) => (version ?? one) === one);
    const best =
      wanted.find(([, { state }]) => state === 'active' && active) ??
      wanted.find(([, { state }]) => isUsable(state)) ??
      wanted[0];
    if (!best) return watch('index', () => notFound(name, version, versions));
    // [forged state] Calling the newest version revoked would otherwise bring back an older one.
    const passed = wanted.slice(0, wanted.indexOf(best)).filter(([, one]) => !isUsable(one.state));
    await Promise.all(passed.map(([one, entry]) => this.decision(uriAt(name, one), entry)));
    return uriAt(name, best[0]);
  }
}

function notFound(name: string, version: string | undefined, versions: [string, unknown][]): never {
  const known = versions.slice(0, 10).map(([one]) => one);
  const fix =
    known.length > 0
      ? `Its versions: ${known.join(', ')}.`
      : 'Check the name, and that the unit is published and sealed.';
  fail('not-found', `The registry has no ${version ? uriAt(name, version) : name}.`, fix);
}
