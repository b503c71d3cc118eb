import { plural, shellWord } from '../core/text.js';
import { columns, type View } from '../core/view.js';
import type { CatalogOptions } from './database.js';
import type { IndexResult } from './operations/index-sources.js';
import type { RecordResult } from './operations/record.js';
import type { ComparedComponent, CompareResult, RelatedResult, Relationship } from './operations/relationships.js';
import type { SearchResult } from './operations/search.js';
import type { StatsResult } from './operations/stats.js';
import type { SearchHit } from './ranker.js';
import type { UsageSummary } from './usage.js';

// This file words the text output of each `pack catalog` subcommand.

const LINE_WIDTH = 110;
const USAGE_ROWS = 20;

function command(words: string, { db }: CatalogOptions): string {
  return `pack catalog ${words}${db === undefined ? '' : ` --db ${shellWord(db)}`}`;
}

/** Cuts text to one line. The catalog stores only masked text, so the cut cannot expose part of a secret. */
function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= LINE_WIDTH ? line : `${line.slice(0, LINE_WIDTH - 1)}…`;
}

export function indexView(
  { ok, components, added, updated, removed, unchanged }: IndexResult,
  options: CatalogOptions,
): View {
  const next =
    components > 0
      ? command('search "what you need done"', options)
      : 'index a folder with SKILL.md files, or with agents/, commands/, scripts/, hooks/ or workflows/';
  return {
    verdict: `The catalog holds ${plural(components, 'component')}`,
    details: [`${added} added, ${updated} updated, ${removed} removed, ${unchanged} unchanged`],
    next: ok ? next : undefined,
  };
}

export function searchView({ results }: SearchResult, query: string, options: CatalogOptions): View {
  if (results.length === 0) {
    const next =
      query.trim() === '' ? command('search "what you need done"', options) : 'try other words, or fewer filters';
    return { verdict: 'Nothing matches', next };
  }
  return {
    body: results.flatMap(hitLines),
    verdict: plural(results.length, 'result'),
    next: `after using one, ${command('record <id> --success --task "..."', options)}`,
  };
}

function hitLines(
  { id, type, status, score, description, avoid, successes, failures }: SearchHit,
  index: number,
): string[] {
  const facts = [type, `score ${score.toFixed(2)}`];
  if (status !== 'operational') facts.push(status);
  if (successes + failures > 0) facts.push(`${successes} of ${successes + failures} succeeded`);
  const notes = [description, avoid && `Avoid when: ${avoid}`].flatMap((note) => (note ? `    ${oneLine(note)}` : []));
  return [`${String(index + 1).padStart(2)}. ${id}  (${facts.join(', ')})`, ...notes];
}

export function compareView({ components }: CompareResult): View {
  return {
    body: components.flatMap((component, index) => [...(index > 0 ? [''] : []), ...comparedLines(component)]),
    verdict: `Compared ${plural(components.length, 'component')}`,
  };
}

function comparedLines(component: ComparedComponent): string[] {
  const { id, type, status, description, capabilities, triggers, quality, usage, towards } = component;
  const { inputs, outputs } = component.interface ?? {};
  const names = (ports: { name: string }[] = []): string => ports.map(({ name }) => name).join(', ');
  const rows = Object.entries({
    About: description,
    Can: capabilities?.primary,
    'Use when': triggers?.use_when,
    'Avoid when': triggers?.avoid_when,
    Needs: names(inputs?.required),
    Takes: names(inputs?.optional),
    Gives: names(outputs),
    Complexity: triggers?.complexity,
    Maturity: quality?.maturity,
    Confidence: quality?.confidence?.toString(),
    Others: towards.map((link) =>
      [relationName(link), link.id, link.note && `(${link.note})`].filter(Boolean).join(' '),
    ),
    Usage: usage.invocations > 0 ? usageCells(usage).filter(Boolean).join(', ') : 'none recorded',
  }).flatMap(([label, value]) =>
    [value || []].flat().map((text, index) => [`  ${index === 0 ? label : ''}`.padEnd(12), text.replace(/\s+/g, ' ')]),
  );
  return [`${id}  (${type}, ${status})`, ...columns(rows)];
}

function relationName({ relation }: Relationship): string {
  return relation === 'alternatives' ? 'alternative' : relation.replace('_', ' ');
}

export function relatedView({ related }: RelatedResult): View {
  const rows = related.map((link) => {
    const note = [link.note, link.required && 'required'].filter(Boolean).join('; ');
    return [relationName(link), link.id, link.type ?? 'not indexed', oneLine(note)];
  });
  return { body: columns(rows), verdict: plural(related.length, 'relationship') };
}

export function recordView({ ok, recorded }: RecordResult): View {
  const next = ok || recorded === 0 ? undefined : 'correct the lines above and send only those again';
  return { verdict: `Recorded ${plural(recorded, 'use')}`, next };
}

function usageCells({ successes, invocations, averageDurationMs, lastUsed }: UsageSummary): string[] {
  return [
    `${successes} of ${invocations} succeeded (${Math.round((100 * successes) / invocations)}%)`,
    averageDurationMs === null ? '' : `${Math.round(averageDurationMs)} ms on average`,
    `last on ${lastUsed?.slice(0, 10)}`,
  ];
}

export function statsView(stats: StatsResult, verbose: boolean): View {
  const shown = verbose ? stats.usage : stats.usage.slice(0, USAGE_ROWS);
  const more = stats.usage.length - shown.length;
  const types = Object.entries(stats.types).flatMap(([type, count]) => (count > 0 ? plural(count, type) : []));
  const orphaned = stats.orphaned > 0 ? `, ${stats.orphaned} for components that are no longer indexed` : '';
  return {
    body: [
      ...columns(shown.map((row) => [row.id, ...usageCells(row)])),
      ...(more > 0 ? [`and ${more} more (--verbose shows all)`] : []),
    ],
    verdict: `The catalog holds ${plural(stats.components, 'component')} from ${plural(stats.sources.length, 'source')}`,
    details: [
      types.join(', '),
      `${plural(stats.relationships, 'relationship')}, ${stats.dangling} to components that are not indexed`,
      `${plural(stats.recorded, 'recorded use')}${orphaned}`,
      `schema version ${stats.schemaVersion}`,
    ].filter(Boolean),
  };
}
