// Light or dark: as the system has it, unless the user has switched to the other.

import {browserStorage} from './storage.js';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** @param {boolean} dark */
function setTheme(dark = browserStorage.get('dark') ?? systemIsDark.matches) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  dispatchEvent(new Event('themechange'));
}

export function switchTheme() {
  const dark = document.documentElement.dataset.theme !== 'dark';
  browserStorage.set('dark', dark === systemIsDark.matches ? undefined : dark);
  setTheme(dark);
}

systemIsDark.onchange = () => setTheme();
setTheme();
