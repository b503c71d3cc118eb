/** Adds an item to the list under a key, which need not exist yet. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  return indexBy(items, (item) => [keyOf(item)]);
}

/** Lists each item under every one of its keys. */
export function indexBy<Key, Item>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const lists = new Map<Key, Item[]>();
  for (const item of items) for (const key of keysOf(item)) append(lists, key, item);
  return lists;
}

/** Adds an item to a set, and tells whether the set lacked it. */
export function addIfNew<Item>(set: Set<Item>, item: Item): boolean {
  const isNew = !set.has(item);
  set.add(item);
  return isNew;
}
