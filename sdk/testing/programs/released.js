// Each release, built from git with the dependencies that it locked. Tests hold the two promises
// against them. `node sdk/testing/programs/released.js` builds them and prints their folders.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { install } from './install.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const TOOLS = join(ROOT, '.tools');

/** By version, the commit. */
export const RELEASES = { '0.2.0': '6bc31af', '0.3.0': '7fe7989' };

/** False in a shallow clone, and outside git. */
export function hasRelease(version) {
  return spawnSync('git', ['cat-file', '-e', RELEASES[version]], { cwd: ROOT }).status === 0;
}

/** The release's package folder, built first if it is absent. */
export function releasedPackage(version) {
  const folder = join(TOOLS, `grace-${version}`);
  if (existsSync(folder)) return folder;
  mkdirSync(TOOLS, { recursive: true });
  const cwd = mkdtempSync(`${folder}-`);
  try {
    execFileSync('git', ['archive', '-o', join(cwd, 'source.tar'), RELEASES[version]], {
      cwd: ROOT,
    });
    const built =
      install('tar', ['-xf', 'source.tar'], { cwd }) &&
      install('npm', ['ci', '--ignore-scripts', '--no-audit', '--loglevel=error'], { cwd }) &&
      install('npm', ['run', 'build:js'], { cwd, stdio: ['ignore', 'ignore', 2] });
    if (!built) throw new Error(`Grace ${version} could not be built from git.`);
    // Another test file may have built it meanwhile.
    if (!existsSync(folder)) renameSync(cwd, folder);
    return folder;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const version of Object.keys(RELEASES).filter(hasRelease))
    console.log(releasedPackage(version));
