export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Opens every closed group around an element. */
export function unfold(target) {
  for (let folder = target.closest('details'); folder; folder = folder.parentElement.closest('details'))
    folder.open = true;
}

/** Scrolls one pane and leaves the page where it is. */
export function scrollPane(pane, target, centre) {
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  if (centre || inner.top < outer.top || inner.bottom > outer.bottom)
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
}
