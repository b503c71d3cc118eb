// Back, Forward and Reload show the page as the reader left it. A browser cannot do that itself, because the script
// decides which file is shown, and so how tall things are.
import { filterBox, kindBox, rowById, setFilter } from './filter.js';
import { colourPatch } from './lines.js';
import { load, save } from './storage.js';
import { show, shownFile, viewer } from './viewer.js';

const controls = [...document.querySelectorAll('a, summary, button, input, select, #viewer')];
const groups = [...document.querySelectorAll('details:not(#tree *)')];
const tree = document.getElementById('tree');
// Saved states refer to elements by index, so the key must differ for another page at the same address.
const KEY = `pack review ${location.pathname} ${controls.length} ${document.title}`;
const MOST_KEPT = 100;
/**
 * The saved states of the page, by the id of their history entry. They cannot be stored in the entries themselves,
 * because an entry can no longer be changed once the reader has pressed Back.
 */
const places = new Map(load('sessionStorage', KEY));
let entry;
/** The last focused element. It is tracked here because Firefox clears the focus before it fires `pagehide`. */
let focused;

function currentPlace() {
  return {
    scroll: scrollY,
    focus: controls.includes(focused) ? controls.indexOf(focused) : focused?.id,
    open: groups.flatMap((group, index) => (group.open ? index : [])),
    files: viewer && {
      ...shownFile(),
      filter: [filterBox.value, kindBox.value],
      scrolls: [viewer.scrollTop, tree.scrollTop],
    },
  };
}

function returnTo({ scroll, focus, open, files }) {
  const wasOpen = new Set(open);
  for (const [index, group] of groups.entries()) {
    group.open = wasOpen.has(index);
    colourPatch(group);
  }
  if (rowById.has(files?.id)) {
    setFilter(...files.filter);
    show(files.id, files.line, files.isFormatted);
    [viewer.scrollTop, tree.scrollTop] = files.scrolls;
  }
  const control = typeof focus === 'number' ? controls[focus] : document.getElementById(focus);
  if (control) control.focus({ preventScroll: true });
  else document.activeElement?.blur();
  focused = control;
  scrollTo(0, scroll);
}

function leave() {
  places.delete(entry);
  places.set(entry, currentPlace());
}

function mark(method, address) {
  entry = Math.random();
  history[method]({ entry }, '', address);
  history.scrollRestoration = 'manual';
}

/** Adds a history entry. Call this before changing the page, so that Back returns to the page as it is now. */
export function addEntry(address, { replace }) {
  if (!replace) leave();
  try {
    mark(replace ? 'replaceState' : 'pushState', address);
  } catch {
    // Safari throws when a held key changes the address too often. The file should open all the same.
  }
}

/**
 * Starts saving and restoring states. `goTo` is called for an address with no saved state, such as one that was typed
 * in.
 */
export function startHistory(goTo) {
  const arrive = () => {
    entry = history.state?.entry;
    if (entry === undefined) mark('replaceState');
    if (places.has(entry)) returnTo(places.get(entry));
    else goTo(location.hash);
  };
  addEventListener('focusin', ({ target }) => {
    focused = target;
  });
  arrive();
  // A browser scrolls to the address and moves the focus once the page has loaded, which would undo the first call.
  addEventListener('load', () => {
    arrive();
    // WebKit may scroll later still.
    const [loaded, top] = [entry, scrollY];
    setTimeout(() => entry === loaded && places.has(entry) && scrollTo(0, top));
  });
  addEventListener('popstate', () => {
    leave();
    arrive();
  });
  addEventListener('pagehide', () => {
    leave();
    save('sessionStorage', KEY, [...places].slice(-MOST_KEPT));
  });
}
