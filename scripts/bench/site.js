// The site in Chromium, against a plain static host on loopback: real units beside generated ones.
import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tsImport } from 'tsx/esm/api';
import { writeSnapshot } from './aged.js';
import { deepestTask } from './generate.js';
import { here } from './measure.js';
import { commandIn } from './registry.js';

const ROW = '[aria-label=Units] li a';

/** Imports each folder of `real`, less the files that Grace refuses, and returns the snapshot. */
function buildReal(folder, real) {
  const [grace, snapshot] = [commandIn(folder), join(folder, 'real')];
  mkdirSync(join(folder, 'registry'));
  grace(['init']);
  for (const entry of readdirSync(real, { withFileTypes: true }))
    if (entry.isDirectory()) grace(['import', join(real, entry.name)], { mayFail: true });
  for (const args of [['publish', '--all'], ['seal'], ['build', '--out', snapshot]]) grace(args);
  return snapshot;
}

/** For each letter of `text`, the time from the keystroke to the frame that shows its results. */
function keystrokes(page, text) {
  return page.getByRole('searchbox').evaluate(async (input, typed) => {
    const times = [];
    for (let length = 1; length <= typed.length; length++) {
      const started = performance.now();
      input.value = typed.slice(0, length);
      input.dispatchEvent(new Event('input', { bubbles: true }));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      times.push(performance.now() - started);
    }
    return times.sort((a, b) => a - b);
  }, text);
}

/** Opens `url` in a new profile. `work` is given the page, and a wait that returns the time since. */
async function firstVisit(browser, url, work) {
  const context = await browser.newContext({ serviceWorkers: 'block' });
  try {
    const page = await context.newPage();
    page.setDefaultTimeout(600_000);
    const started = performance.now();
    await page.goto(url);
    return await work(page, async (selector) => {
      await page.locator(selector).first().waitFor();
      return performance.now() - started;
    });
  } finally {
    await context.close();
  }
}

/** The list, and the page of `unit` or else of a task that the list shows. */
async function visit(browser, host, unit) {
  const list = await firstVisit(browser, host.url, async (page, until) => {
    const first = await until(ROW);
    const all = await until('[aria-label=Units] [role=status][aria-busy=false]');
    await page.getByRole('searchbox').fill('/task/');
    unit ??= await page.locator(ROW).last().innerText();
    const times = await keystrokes(page, unit.split('/')[2]);
    return {
      'The list: first rows, ms': first,
      'The list: all, ms': all,
      'Search: the median keystroke, ms': times[times.length >> 1],
      'Search: the slowest keystroke, ms': times.at(-1),
    };
  });
  const from = host.requests.length;
  return firstVisit(browser, `${host.url}#/unit/${unit}`, async (_, until) => ({
    ...list,
    "A task's page: its verified text, ms": await until('[data-testid=body]'),
    'The same, with all that it pins checked, ms': await until('[data-testid=verdict]'),
    'Its requests': host.requests.length - from,
  }));
}

export async function measureSite(folder, real, size, repeats) {
  const snapshots = [buildReal(folder, real), join(folder, 'generated')];
  writeSnapshot(snapshots[1], 'large', size);
  cpSync(here('../../dist/site'), snapshots[1], { recursive: true });
  const { launchBrowser, serveFolder } = await tsImport(
    '../../sdk/testing/browser.ts',
    import.meta.url,
  );
  const hosts = await Promise.all(snapshots.map((snapshot) => serveFolder(snapshot)));
  const [browser, deepest, rounds] = [await launchBrowser(), deepestTask(size), []];
  try {
    while (rounds.length < repeats)
      rounds.push([await visit(browser, hosts[0]), await visit(browser, hosts[1], deepest)]);
  } finally {
    await Promise.all([browser, ...hosts].map((one) => one.close()));
  }
  const rows = Object.keys(rounds[0][0]).map((name) => {
    const [small, large] = [0, 1].map(
      (side) => rounds.map((round) => round[side][name]).sort((a, b) => a - b)[repeats >> 1],
    );
    return [name, Math.round(small), Math.round(large), `${(large / small).toFixed(1)}×`];
  });
  return [['A first visit', 'Real units', size.toLocaleString('en'), 'Ratio'], ...rows];
}
