import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, it } from 'vitest';
import { hasRelease, RELEASES, releasedPackage } from './programs/released.js';

const released = (version) => ({
  /** An entry point of its SDK, such as `index` or `node`. Node loads it, and not vitest. */
  sdk: (entry = 'index') =>
    createRequire(import.meta.url)(join(releasedPackage(version), `dist/${entry}.js`)),
  /** Runs its command as this `person()`, with `--json`. */
  grace: ({ cwd, env }, ...argv) =>
    new Promise((resolve) => {
      const args = [join(releasedPackage(version), 'dist/grace.js'), ...argv, '--json'];
      execFile(process.execPath, args, { cwd, env }, (error, stdout) => {
        const json = JSON.parse(stdout);
        resolve({ exit: error?.code ?? 0, json, codes: json.issues.map(({ code }) => code) });
      });
    }),
});

/** A suite that is given a real release. Without its commit it skips, and says why. */
export function describeReleased(title, suite, version = '0.2.0') {
  if (hasRelease(version)) describe(title, () => suite(released(version)));
  else it.skip(`${title} (needs the commit ${RELEASES[version]}: git fetch --unshallow)`, () => {});
}
