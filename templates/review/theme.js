import { byId } from './elements.js';
import { load, save } from './storage.js';

const KEY = 'pack review theme';
const root = document.documentElement;

function switchTheme() {
  const systemTheme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  root.dataset.theme = (root.dataset.theme ?? systemTheme) === 'dark' ? 'light' : 'dark';
  // A reader who switches back to the system's colours goes on following the system.
  save('localStorage', KEY, root.dataset.theme === systemTheme ? null : root.dataset.theme);
}

export function startTheme() {
  const chosen = load('localStorage', KEY);
  if (chosen === 'light' || chosen === 'dark') root.dataset.theme = chosen;
  byId('theme').addEventListener('click', switchTheme);
}
