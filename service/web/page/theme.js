// Light or dark: as the system has it, until the user switches.

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  dispatchEvent(new Event('themechange'));
}

export const switchTheme = () => setTheme(document.documentElement.dataset.theme !== 'dark');

systemIsDark.onchange = () => setTheme(systemIsDark.matches);
setTheme(systemIsDark.matches);
