import { concat } from '../bytes/binary.ts';
import { fail, GraceError, messageOf } from '../issues/issue.ts';
import { checkSize } from './limit.ts';
import { LONGEST_TIMER, pause, RETRY_PAUSE, TIMEOUT, timeOf } from './time.ts';
import { send } from './send.ts';
import type { Source } from './store.ts';

export interface HttpOptions {
  /** Sent to the registry's own origin and to no other. They are never stored. */
  headers?: Record<string, string>;
  /** For each request, in milliseconds. 10 seconds by default. */
  timeout?: number;
  /** Cancels every request, now and later. */
  signal?: AbortSignal;
  fetch?: typeof fetch;
  now?: () => Date;
}

const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** A mistaken `Retry-After` must not keep a revocation away for long. */
const LONGEST_REST = 300_000;

/** A 429 or a 5xx, which is worth another try. */
class Busy extends Error {
  retryAfter = '';
}

export function isUrl(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

/** The address of a folder on a host: with a final slash, and without query or fragment. */
export function folderUrl(address: string | URL): string {
  const url = isUrl(`${address}`) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url) {
    const fix = 'Give an http(s) URL. For a folder or a zip, use openSnapshot of the /node export.';
    fail('bad-option', 'The address of the registry is not a URL.', fix);
  }
  if (url.username || url.password) {
    fail('bad-option', 'The address holds credentials.', 'Pass them as a header.');
  }
  return url.origin + url.pathname.replace(/\/?$/, '/');
}

export function cancelled(): never {
  fail('aborted', 'The work was cancelled.', 'Start it again if that was not meant.');
}

/** The files below a URL. Only 404 and 410 mean that there is no such file. */
export function httpSource(address: string | URL, options: HttpOptions = {}): Source {
  const base = folderUrl(address);
  const { timeout = TIMEOUT } = options;
  checkHeaders(options.headers);
  let restsUntil = 0;
  return {
    async read(path, { signal, limit } = {}) {
      const stop = new AbortController();
      const abort = (): void => stop.abort();
      const callers = [signal, options.signal];
      const timer = setTimeout(abort, Math.min(timeout, LONGEST_TIMER));
      const began = timeOf(options);
      const attempt = async (): Promise<Uint8Array | undefined> => {
        const rest = Math.min(restsUntil - timeOf(options), LONGEST_REST);
        if (rest > 0 && restsUntil - began >= timeout)
          unreachable(base + path, `the host asked for a pause of ${Math.ceil(rest / 1000)} s`);
        if (rest > 0) await pause(rest, stop.signal);
        try {
          const response = await request(new URL(path, base), options, stop.signal);
          return isAbsent(response) ? undefined : await readBody(response, path, limit);
        } catch (error) {
          if (error instanceof Busy)
            restsUntil = Math.max(restsUntil, endOfRest(error.retryAfter, timeOf(options)));
          throw error;
        }
      };
      try {
        for (const one of callers) {
          if (one?.aborted) cancelled();
          one?.addEventListener('abort', abort);
        }
        // Once more, since a host may close an idle connection just as it is used again.
        return await attempt().catch(async (error: unknown) => {
          if (error instanceof GraceError || stop.signal.aborted) throw error;
          await pause(RETRY_PAUSE);
          return attempt();
        });
      } catch (error) {
        if (callers.some((one) => one?.aborted)) cancelled();
        if (error instanceof GraceError) throw error;
        const cause = (error as Error | undefined)?.cause ?? error;
        unreachable(
          base + path,
          stop.signal.aborted ? `no answer in ${timeout} ms` : messageOf(cause),
        );
      } finally {
        clearTimeout(timer);
        for (const one of callers) one?.removeEventListener('abort', abort);
        abort();
      }
    },
  };
}

/** `Retry-After` is a number of seconds or a date (RFC 9110, 10.2.3). */
function endOfRest(header: string, now: number): number {
  const end = /^\d+$/.test(header) ? now + Number(header) * 1000 : Date.parse(header);
  return Math.min(end || 0, now + LONGEST_REST);
}

/** The platform's own complaint would quote the value, which is often a secret. */
function checkHeaders(headers: HttpOptions['headers']): void {
  try {
    if (headers) new Headers(headers);
  } catch {
    fail('bad-option', 'A header cannot be sent.', 'Remove line breaks and special characters.');
  }
}

function unreachable(url: string, reason: string): never {
  const fix = 'Check the address, the network and any headers that the host needs.';
  fail('unreachable', `Could not fetch ${url}: ${reason || 'no connection'}.`, fix);
}

/** `fetch` would carry custom headers to wherever a redirect leads, so those are followed here. */
async function request(first: URL, options: HttpOptions, signal: AbortSignal): Promise<Response> {
  let { headers } = options;
  // The checkpoint is the one file that changes.
  const cache = first.pathname.endsWith('/checkpoint') ? revalidation(first) : undefined;
  for (let [url, hops] = [first, 0]; hops <= MOST_REDIRECTS; hops++) {
    const redirect = Object.keys(headers ?? {}).length > 0 ? 'manual' : 'follow';
    const response = await (options.fetch ?? send)(url.href, { headers, signal, redirect, cache });
    const location = REDIRECTS.includes(response.status) && response.headers.get('location');
    if (!location) {
      if (response.ok || isAbsent(response)) return response;
      const reason = response.status ? `the host answered ${response.status}` : 'it redirects';
      if (response.status >= 500 || response.status === 429)
        throw Object.assign(new Busy(reason), {
          retryAfter: response.headers.get('retry-after') ?? '',
        });
      unreachable(first.href, reason);
    }
    await response.body?.cancel();
    url = new URL(location, url);
    if (!isUrl(url.href)) break;
    if (url.origin !== first.origin) headers = undefined;
  }
  unreachable(first.href, 'its redirects lead nowhere');
}

/** A Cloudflare Worker with an older compatibility date refuses the option. */
function revalidation(url: URL): RequestCache | undefined {
  try {
    new Request(url, { cache: 'no-cache' });
    return 'no-cache';
  } catch {
    return undefined;
  }
}

function isAbsent({ status }: Response): boolean {
  return status === 404 || status === 410;
}

/** A reply's bytes, counted as they come, since its stated length is only the host's word. */
export async function readBody(
  response: Pick<Response, 'body'>,
  path: string,
  limit?: number,
): Promise<Uint8Array> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; ;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return concat(chunks);
    size += chunk.length;
    if (size > (limit ?? Infinity)) void reader?.cancel().catch(() => {});
    checkSize(path, size, limit);
    chunks.push(chunk);
  }
}
