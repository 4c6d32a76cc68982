import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import process from 'node:process';
import { fail } from '../issues/issue.ts';
import { checkSize } from '../store/limit.ts';
import type { Source, Store } from '../store/store.ts';
import { patiently } from './patience.ts';

export const TEMPORARY = '.grace-tmp';
/** Threads share a process id, and so may containers that share a folder. */
const OWN_TEMPORARY = `.${process.pid}-${Math.random().toString(36).slice(2)}${TEMPORARY}`;
const ESCAPES = /(^|[/\\])\.\.([/\\]|$)/;
/** Without O_NONBLOCK, opening a named pipe would wait for ever. */
const READING = fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0);

/** The files below `directory`, which is made on the first write. */
export function directoryStore(directory: string): Store {
  const root = resolve(directory);
  return {
    read: (path, options) => readStored(fileBelow(root, path), options?.limit, path),
    list: (prefix) => walk(root, prefix, []).sort(),
    write: (path, bytes) => writeAtomically(fileBelow(root, path), bytes),
    remove: (path) => removeFile(fileBelow(root, path)),
  };
}

/** Reads every small file into one buffer, which stays in the processor's cache. The next read spoils it. */
export function fleetingSource(directory: string): Source {
  const [root, room] = [resolve(directory), new Uint8Array(SMALL)];
  return {
    read(path, options) {
      const handle = fs.openSync(fileBelow(root, path), READING);
      try {
        const size = fs.readSync(handle, room, 0, SMALL, 0);
        if (size < SMALL) return (checkSize(path, size, options?.limit), room.subarray(0, size));
      } finally {
        fs.closeSync(handle);
      }
      return readStored(fileBelow(root, path), options?.limit, path);
    },
  };
}

export function fileBelow(root: string, path: string): string {
  if (ESCAPES.test(path)) {
    fail('unsafe-path', `${path} leaves its folder.`, 'Use a path without "..".', { file: path });
  }
  return `${root}/${path}`;
}

export function removeFile(file: string): void {
  patiently(() => fs.rmSync(file, { force: true }));
}

/** Git can deliver a looping link. A coded error lets a reader of many files pass over that one. */
function readStored(file: string, limit: number | undefined, name: string): Uint8Array | undefined {
  try {
    return readIfPresent(file, limit, name);
  } catch (error) {
    const code = systemCode(error) ?? '';
    if (!['ELOOP', 'ENAMETOOLONG', 'EACCES'].includes(code)) throw error;
    const fix = 'Check its permissions. If it is a link, put the file itself in its place.';
    fail('io', `${name} cannot be opened (${code}).`, fix, { file: name });
  }
}

/** The errno name of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error
    ? String(error.code)
    : undefined;
}

function isAbsent(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'EISDIR'].includes(systemCode(error) ?? '');
}

const SMALL = 64 * 1024;
/** Small files are read side by side into a shared block, which saves a call and an allocation each. */
let block = new Uint8Array(0);

/** The whole file, if one read shows that it is small. Reading at a position fails for a pipe. */
function readSmall(handle: number): Uint8Array | undefined {
  if (block.length < SMALL) block = new Uint8Array(4 * SMALL);
  try {
    const size = fs.readSync(handle, block, 0, SMALL, 0);
    if (size === 0 || size === SMALL) return undefined;
    const bytes = block.subarray(0, size);
    block = block.subarray(size);
    return bytes;
  } catch {
    return undefined;
  }
}

/** A regular file's bytes, or undefined. `name` is what an error calls it. */
export function readIfPresent(file: string, limit?: number, name = file): Uint8Array | undefined {
  let handle: number;
  try {
    handle = fs.openSync(file, READING);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
  try {
    const small = readSmall(handle);
    if (small) return (checkSize(name, small.length, limit), small);
    const stats = fs.fstatSync(handle);
    if (!stats.isFile()) return undefined;
    checkSize(name, stats.size, limit);
    const bytes = new Uint8Array(stats.size);
    let filled = 0;
    while (filled < bytes.length) {
      const read = fs.readSync(handle, bytes, filled, bytes.length - filled, null);
      if (read === 0) return bytes.subarray(0, filled);
      filled += read;
    }
    return bytes;
  } finally {
    fs.closeSync(handle);
  }
}

/** Readers see the old file or the new one, whenever the process dies or the disk fills. */
export function writeAtomically(
  file: string,
  bytes: Uint8Array | string,
  mode?: number,
  flush = false,
): void {
  const temporary = join(dirname(file), OWN_TEMPORARY);
  try {
    try {
      fs.writeFileSync(temporary, bytes, { mode, flag: 'wx', flush });
    } catch {
      // The folder is new, or a killed process with the same id left its file.
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.rmSync(temporary, { force: true });
      fs.writeFileSync(temporary, bytes, { mode, flag: 'wx', flush });
    }
    patiently(() => fs.renameSync(temporary, file));
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    throw error;
  }
}

/** Removes what a process that died was in the middle of writing, anywhere below `folder`. */
export function removeTemporaries(folder: string, pid: number): void {
  try {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const [{ name }, path] = [entry, join(folder, entry.name)];
      if (name.startsWith(`.${pid}-`) && name.endsWith(TEMPORARY)) fs.rmSync(path);
      else if (entry.isDirectory() && name !== 'node_modules' && name !== '.git')
        removeTemporaries(path, pid);
    }
  } catch (error) {
    // Every reader skips such files, so one that stays does no harm.
    if (!systemCode(error)) throw error;
  }
}

/** Links to folders are not followed, so a walk always ends. */
function walk(root: string, prefix: string, found: string[]): string[] {
  let entries: fs.Dirent[];
  try {
    entries = fs.readdirSync(join(root, prefix), { withFileTypes: true });
  } catch (error) {
    if (isAbsent(error)) return found;
    throw error;
  }
  for (const entry of entries) {
    const path = prefix ? `${prefix}/${entry.name}` : entry.name;
    if (entry.isDirectory()) walk(root, path, found);
    else if (!entry.name.endsWith(TEMPORARY)) found.push(path);
  }
  return found;
}
