import type { Digest } from '../fingerprint/digest.ts';
import { fail } from '../issues/issue.ts';
import type { RequestEvent, Subject, TransitionEvent } from '../schema/event.ts';
import {
  isFrozen,
  isGated,
  mostRestrictive,
  TRANSITIONS,
  walk,
  type LoggedState,
  type State,
} from '../schema/lifecycle.ts';
import type { Authority } from './gate.ts';

/** A state that a gate gave a unit, and that no later event has replaced. */
export interface Tip {
  gate: Digest;
  state: LoggedState;
  /** A rejection or a withdrawal. */
  retreat?: boolean;
}

/**
 * Where one exact content stands. Concurrent events each leave a tip, and the state is a function
 * of the set of tips, so the order in which branches were merged does not matter.
 */
export interface Standing extends Subject {
  state: LoggedState;
  tips: readonly Tip[];
  /** The gate that published it. */
  publication?: Digest;
}

/** Gives a unit a new tip in place of those that its signer had seen. Units may share the list. */
export function advance(standing: Standing, tips: readonly [Tip], seen: readonly Digest[]): void {
  const [tip] = tips;
  if (standing.state === 'tombstoned' || (isFrozen(standing.state) && !isFrozen(tip.state))) return;
  const kept = standing.tips.filter(({ gate }) => gate !== tip.gate && !seen.includes(gate));
  standing.tips = kept.length > 0 ? [...kept, tip] : tips;
  standing.state = kept.length > 0 ? stateOf(standing.tips) : tip.state;
  if (isFrozen(tip.state)) standing.publication ??= tip.gate;
}

function stateOf(tips: readonly Tip[]): LoggedState {
  const published = tips.some((tip) => isFrozen(tip.state));
  const retreats = published ? [] : tips.filter((tip) => tip.retreat);
  return mostRestrictive(
    (retreats.length > 0 ? retreats : tips).map((tip) => tip.state),
  ) as LoggedState;
}

/** The gate that gave a unit its present state. */
export function decisionOf(standing: Standing): Digest | undefined {
  return standing.tips.find((tip) => tip.state === standing.state)?.gate;
}

/** Throws when the lifecycle table has no such way. A concurrent event may lose without a fault. */
export function checkWalk(standing: Standing, { to, follows }: TransitionEvent): void {
  const { state, uri, tips } = standing;
  if (state === to || walk(state, to)) return;
  const concurrent = tips.some((tip) => !follows.includes(tip.gate));
  if (concurrent && (isFrozen(state) || !isFrozen(to))) return;
  refuseWalk(uri, state, to);
}

export function refuseWalk(uri: string, state: State, to: State): never {
  const open = TRANSITIONS[state].filter((next) => next !== state);
  const fix =
    open.length > 0
      ? `From ${state} it can become: ${open.join(', ')}.`
      : 'That is final. Publish a new version.';
  fail('bad-transition', `${uri} is ${state}, and cannot become ${to}.`, fix, { uri });
}

/** The state that a request asks for. Of the labels, only `production` gives one. */
export function stateAsked(request: RequestEvent): LoggedState | undefined {
  if (request.action === 'transition') return request.to;
  return request.label === 'production' && !request.remove ? 'active' : undefined;
}

/** Whose word a request needs, given the states of its units: the most that any of them needs. */
export function authorityOf(request: RequestEvent, states: readonly State[]): Authority {
  if (request.action === 'label') return 'threshold';
  const needs = [...new Set(states)].map((state) => authorityFor(state, request.to));
  return (['threshold', 'approver'] as const).find((level) => needs.includes(level)) ?? 'member';
}

/**
 * Whose word it takes to move a unit. It is judged from the unit's real state, not from the one
 * that the signer claims to have seen, so feigning concurrency skips no gate.
 */
export function authorityFor(from: State, to: State): Authority {
  if (to === 'active' || to === 'tombstoned') return 'threshold';
  // The table has no way back to published, but a concurrent event would outrank active.
  if (from === 'active' && isFrozen(to)) return 'threshold';
  const way = walk(from, to) ?? [];
  if (way.some((state, i) => isGated(way[i - 1] ?? from, state))) return 'threshold';
  return to === 'draft' || to === 'review' ? 'member' : 'approver';
}
