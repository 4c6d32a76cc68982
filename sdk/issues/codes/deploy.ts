import type { Entries } from '../entry.ts';

export const deploy = {
  'deployed-newer': ['invalid', 'the deployed log is ahead'],
  'lost-seal': [
    'untrusted',
    'the log lacks a seal that was signed',
    'Bring back its commit, or run `grace restore`. If nobody was served it, add `--abandon`.',
  ],
  'unsealed-revocation': [
    'invalid',
    'a new policy would undo a revocation',
    'Run `grace seal` first, and then sign the policy.',
  ],
  clock: ['invalid', 'a clock is wrong'],
  'deployed-other': ['invalid', 'something else is deployed there'],
  'not-deployed': [
    'invalid',
    'nothing is deployed there',
    'This is expected before the first deployment. Otherwise, check the address.',
  ],
  'host-limit': [
    'invalid',
    "near a host's limit",
    'On Cloudflare Pages, move to a bucket with `grace deploy`. On other hosts, ignore it.',
  ],
  'purge-failed': [
    'unreachable',
    'revoked bytes may still be served',
    'The new snapshot is live. Allow the credentials to delete objects, and deploy again.',
  ],
  'history-rewritten': [
    'untrusted',
    'signed history was changed',
    'Restore the events and the log from the base branch. They only ever grow.',
  ],
  git: ['invalid', 'git failed'],
  'choco-unreachable': ['unreachable', 'choco service unreachable'],
  'choco-reply': ['invalid', 'not a choco document'],
} as const satisfies Entries;
