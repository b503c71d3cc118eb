/** The time of every archive entry. It is after 1980, so that a zip can hold it too. */
export const ARCHIVE_TIME: Date = new Date('2000-01-01T00:00:00Z');
