import { closeSync, constants, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Folder } from '../../store/store.ts';
import { directoryStore } from '../directory.ts';

const ROOM = 1024 * 1024;

export function fleetingFolder(directory: string): Folder {
  const [store, root, room] = [directoryStore(directory), resolve(directory), new Uint8Array(ROOM)];
  return {
    list: store.list,
    read(path, options) {
      const handle = openSync(`${root}/${path}`, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
      try {
        const size = readSync(handle, room, 0, ROOM, 0);
        return size < ROOM ? room.subarray(0, size) : store.read(path, options);
      } finally {
        closeSync(handle);
      }
    },
  };
}
