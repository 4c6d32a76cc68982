import type { Digest } from '../fingerprint/digest.ts';
import { fail, GraceError } from '../issues/issue.ts';
import {
  isRequest,
  type AnswerEvent,
  type LabelEvent,
  type RequestEvent,
  type Subject,
} from '../schema/event.ts';
import { isFrozen, isFurther, isUsable } from '../schema/lifecycle.ts';
import type { Policy } from '../schema/policy.ts';
import { idOf, type Signed } from '../schema/signed.ts';
import { nameIn } from '../schema/uri.ts';
import {
  answerGate,
  councilOf,
  judgeGate,
  openGate,
  refuse,
  type Authority,
  type Gate,
  type Logged,
} from './gate.ts';
import { checkSuccession, policyAt, type PlacedPolicy } from './policies.ts';
import { isPrecedent } from './rollback.ts';
import { advance, authorityOf, checkWalk, decisionOf, stateAsked } from './standing.ts';
import type { Standing } from './standing.ts';

/** May throw to keep a gate from publishing these units. Nothing has changed by then. */
export type PublicationGuard = (units: readonly Subject[]) => void;

/**
 * The fold: signed policies and events in, each unit's state, the gates and the labels out. It reads
 * no clock and no file. An entry is applied whole, or throws and changes nothing.
 */
export class Ledger {
  /** The number of log entries so far. */
  size = 0;
  root: Digest = '';
  readonly policies: PlacedPolicy[] = [];
  readonly events = new Map<Digest, Logged>();
  readonly gates = new Map<Digest, Gate>();
  /** By URI, each content that waited under it, or waits, to be published. */
  private readonly submissions = new Map<string, Standing[]>();
  /** By URI, the content that was published under it. There is at most one, ever. */
  readonly publications = new Map<string, Standing>();
  /** Unit name → label → the gate of its latest move. */
  readonly labels = new Map<string, Map<string, Digest>>();
  /** By label and URI, the latest move there that had the full threshold. */
  private readonly fullMoves = new Map<string, Gate>();
  /** By each move that passed only as a rollback, the earlier move that it rests on. */
  readonly precedents = new Map<Digest, Gate>();
  /** The label moves that wait for approval. */
  private readonly proposedMoves = new Set<Digest>();

  get policy(): Policy {
    return policyAt(this.policies, this.size);
  }

  published(uri: string): Standing | undefined {
    return this.publications.get(uri);
  }

  /** Where this exact content stands. Content that no event names is a draft. */
  standing({ uri, fingerprint }: Subject): Standing {
    const published = this.publications.get(uri);
    if (published?.fingerprint === fingerprint) return published;
    const known = this.submissions.get(uri)?.find((one) => one.fingerprint === fingerprint);
    return known ?? { uri, fingerprint, state: 'draft', tips: [], publication: undefined };
  }

  gate(id: Digest): Gate {
    return (
      this.gates.get(id) ?? fail('no-such-gate', `There is no gate ${id}.`, 'See grace gate list.')
    );
  }

  openGates(): Gate[] {
    return [...this.gates.values()].filter((gate) => gate.status === 'pending');
  }

  /** A label's latest move, which may have been its removal. */
  lastMove(name: string, label: string): Gate<LabelEvent> | undefined {
    const id = this.labels.get(name)?.get(label);
    return id ? (this.gate(id) as Gate<LabelEvent>) : undefined;
  }

  successorOf(standing: Standing): string | undefined {
    const request = this.gates.get(decisionOf(standing) ?? '')?.request;
    return request?.action === 'transition' ? request.successor : undefined;
  }

  authorityOf(request: RequestEvent, standings: Standing[] = this.standingsIn(request)): Authority {
    if (request.action === 'label' && this.precedentOf(request)) return 'rollback';
    return authorityOf(
      request,
      standings.map(({ state }) => state),
    );
  }

  private standingsIn({ units }: RequestEvent): Standing[] {
    return units.map((subject) => this.standing(subject));
  }

  private precedentOf(request: LabelEvent): Gate | undefined {
    const earlier = this.fullMoves.get(`${request.label} ${request.units[0]!.uri}`);
    return earlier && isPrecedent(earlier, request) ? earlier : undefined;
  }

  /** A rollback that has the threshold anyway is a move like any other, which every client accepts. */
  private hasThreshold({ events }: Gate): boolean {
    try {
      const gate = judgeGate(events, this.root, (at) => policyAt(this.policies, at), 'threshold');
      return gate.status === 'approved';
    } catch (error) {
      if (error instanceof GraceError) return false;
      throw error;
    }
  }

  async applyPolicy(policy: Signed<Policy>): Promise<void> {
    const placed = { index: this.size, policy };
    await checkSuccession(this.policies.at(-1), placed);
    this.root ||= idOf(policy.statement);
    this.policies.push(placed);
    this.size++;
  }

  /** A seal changes no state; it only takes a place in the log. */
  applySeal(): void {
    this.size++;
  }

  /** The caller has checked the signature. */
  applyEvent(unplaced: Omit<Logged, 'index'>, guard?: PublicationGuard): void {
    const entry = { ...unplaced, index: this.size };
    const { event, id } = entry;
    if (event.root !== this.root)
      refuse('wrong-registry', 'The event was signed for another registry.');
    if (this.events.has(id)) conflict('The event is in the log already.');
    const unknown = event.follows.find((earlier) => !this.events.has(earlier));
    if (unknown) conflict(`The event follows ${unknown}, which is missing or was set aside.`);
    const gate = isRequest(event)
      ? this.request({ ...entry, event })
      : this.answer({ ...entry, event });
    if (gate) {
      if (gate.status === 'approved') this.checkEffect(gate.request, guard);
      this.gates.set(gate.id, gate);
      this.takeEffect(gate);
    }
    this.events.set(id, entry);
    this.size++;
  }

  private request(entry: Logged<RequestEvent>): Gate {
    const { event } = entry;
    const standings = this.standingsIn(event);
    const gate = openGate(entry, this.policy, this.authorityOf(event, standings));
    if (new Set(event.units.map(({ uri }) => uri)).size < event.units.length)
      conflict('The event names a unit twice.');
    if (event.action === 'transition') for (const standing of standings) checkWalk(standing, event);
    if (gate.status === 'pending') this.checkEffect(event);
    return gate;
  }

  /** Undefined for an answer that comes too late to matter. It stays on the record. */
  private answer(entry: Logged<AnswerEvent>): Gate | undefined {
    const gate = this.gate(entry.event.gate);
    if (gate.status === 'pending')
      return answerGate(gate, entry, this.policy, this.authorityOf(gate.request));
    councilOf(entry, this.policy);
    if (
      gate.status === 'approved' &&
      (entry.event.action === 'reject' || entry.event.action === 'withdraw')
    ) {
      conflict(
        'The gate was approved before this refusal reached the log. To undo it, revoke the unit or move the label back.',
      );
    }
    return undefined;
  }

  private checkEffect(request: RequestEvent, guard?: PublicationGuard): void {
    for (const { uri, fingerprint } of request.units) {
      const frozen = this.published(uri);
      if (frozen && frozen.fingerprint !== fingerprint)
        conflict(`${uri} is already published with other content.`);
    }
    if (request.action === 'label') this.checkMove(request);
    else if (request.to === 'published')
      guard?.(request.units.filter(({ uri }) => !this.published(uri)));
  }

  checkMove({ units, label, move, previous, remove }: LabelEvent): void {
    for (const subject of units) {
      const last = this.lastMove(nameIn(subject.uri), label);
      if (previous !== last?.id || move !== (last?.request.move ?? 0) + 1)
        conflict(`The label ${label} has moved since this was signed.`);
      const { state } = this.standing(subject);
      if (remove ? !isFrozen(state) : !isUsable(state))
        conflict(`${subject.uri} is ${state}, so it cannot take a label.`);
    }
  }

  private takeEffect({ id, request, status, events }: Gate): void {
    if (request.action === 'label') return this.settleMove(id, request, status);
    const publishes = request.to === 'published';
    const tipsOf = (retreat: boolean) => [{ gate: id, state: request.to, retreat }] as const;
    const [back, onward] = [tipsOf(true), tipsOf(false)];
    for (const subject of request.units) {
      const standing = this.standing(subject);
      if (status === 'approved') {
        advance(standing, isFurther(standing.state, request.to) ? back : onward, request.follows);
      } else if (publishes && status !== 'pending') {
        advance(standing, [{ gate: id, state: 'draft', retreat: true }], request.follows);
      } else if (publishes && events.length === 1) {
        const state = standing.state === 'approved' ? 'approved' : 'review';
        advance(standing, [{ gate: id, state }], request.follows);
      }
      this.record(standing);
    }
  }

  private settleMove(id: Digest, request: LabelEvent, status: Gate['status']): void {
    if (status === 'pending') return void this.proposedMoves.add(id);
    this.proposedMoves.delete(id);
    const [subject] = request.units;
    if (status !== 'approved' || !subject) return;
    const name = nameIn(subject.uri);
    this.labels.set(
      name,
      (this.labels.get(name) ?? new Map<string, Digest>()).set(request.label, id),
    );
    const standing = this.standing(subject);
    const [gate, precedent] = [this.gate(id), this.precedentOf(request)];
    if (precedent && !this.hasThreshold(gate)) this.precedents.set(id, precedent);
    else if (!request.remove) this.fullMoves.set(`${request.label} ${subject.uri}`, gate);
    // A state needs the threshold, so a rollback without it moves the label and nothing else.
    const state = !this.precedents.has(id) && stateAsked(request);
    if (state && standing.state === 'published')
      advance(standing, [{ gate: id, state }], request.follows);
    for (const rival of this.proposedMoves) {
      const gate = this.gate(rival) as Gate<LabelEvent>;
      if (
        gate.request.label !== request.label ||
        !gate.request.units.some(({ uri }) => nameIn(uri) === name)
      )
        continue;
      this.gates.set(rival, { ...gate, status: 'superseded' });
      this.proposedMoves.delete(rival);
    }
  }

  private record(standing: Standing): void {
    if (standing.publication) return void this.publications.set(standing.uri, standing);
    const known = this.submissions.get(standing.uri) ?? [];
    if (!known.includes(standing)) this.submissions.set(standing.uri, [...known, standing]);
  }
}

export function conflict(message: string): never {
  fail('event-conflict', message, 'Delete the event file, and sign again if it is still wanted.');
}
