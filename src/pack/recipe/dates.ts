const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** Each ISO date that a typed date can mean: none, one, or two where day and month could be swapped. */
export function possibleDates(typed: string): string[] {
  const parts = typed
    .replace(/[T ]\d{1,2}:\d\d.*$/, '')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .toLowerCase()
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
    .split(/[\s,./-]+/)
    .filter((part) => part !== '');
  if (parts.length !== 3) return [];
  const [first = '', second = '', third = ''] = parts;
  const readings = /^\d{4}$/.test(first)
    ? [isoDate(first, second, third)]
    : [isoDate(third, second, first), isoDate(third, first, second)];
  return [...new Set(readings.filter((date) => date !== undefined))];
}

function isoDate(year: string, month: string, day: string): string | undefined {
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : 0;
  const iso = `${year}-${String(named || month).padStart(2, '0')}-${day.padStart(2, '0')}`;
  if (!/^\d{4}-\d\d-\d\d$/.test(iso)) return undefined;
  const time = new Date(`${iso}T00:00:00Z`);
  return !Number.isNaN(time.getTime()) && time.toISOString().startsWith(iso) ? iso : undefined;
}
