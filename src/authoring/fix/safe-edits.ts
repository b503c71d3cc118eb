import { isSourceCode } from '../../core/file-roles.js';
import { CATALOGUE } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { packagesIn } from '../../hermes/behaviour/packages.js';
import { LEGAL_FILE } from '../../pack/layout.js';
import { lineAfter, lineBefore } from '../../scrub/rule.js';
import type { Edit } from './edits.js';
import { followsPasswordName, isListedWording, type Place } from './places.js';
import { programIn, type Region, regionsOf } from './regions.js';

/** The reason why an edit is not known to be safe. notices.ts has the explanation that users see for each. */
export type Obstacle = 'address' | 'credit' | 'encoded' | 'in-use' | 'name' | 'no-placeholder' | 'unknown-end';

/** An edit that a fix wants to make. `place` is set for a placeholder, and absent for a rewrite. */
export interface Proposal extends Edit {
  place?: Place;
}

export interface Verdict {
  obstacle: Obstacle | undefined;
  /** The name that the edit changes, first without and then with its dotted parts. Empty for a word in a sentence. */
  names: string[];
  /** The edit is in a script's code, so it changes what the script does. */
  isInScriptCode: boolean;
}

/** An edit, with the text before and after it in its line. */
interface EditInLine {
  region: Region;
  /** The edit is in a script, outside its comments. */
  isInScriptCode: boolean;
  before: string;
  found: string;
  after: string;
  replacement: string;
}

const CONTEXT_LENGTH = 160;
const NAME = { before: /[\p{L}\p{N}_-]*$/u, after: /^[\p{L}\p{N}_-]*/u };
const DOTTED = { before: /[\p{L}\p{N}_.-]*$/u, after: /^(?:\.?[\p{L}\p{N}_-])*/u };

/** Extends `middle` on both sides to the whole name that the edit is part of. */
function widened({ before, after }: EditInLine, middle: string, by: typeof NAME): string {
  return (by.before.exec(before)?.[0] ?? '') + middle + (by.after.exec(after)?.[0] ?? '');
}

/** Whether the text is a word by itself, and not part of a longer name, a path, a flag or an address. */
function isAlone({ before, after }: EditInLine): boolean {
  return !/[\w/\\@~$]$|\w[-.]$|(?:^|[^\w.-])(?:--?|\.)$/.test(before) && !/^[\w/\\@]|^[-.]\w/.test(after);
}

/**
 * Whether the text is a word in a sentence. Outside prose, it needs a capital or a space to tell it from an identifier.
 */
function isInSentence(edit: EditInLine): boolean {
  const { region, before, found, after } = edit;
  if (!isAlone(edit) || region === 'code') return false;
  if (region === 'prose' || region === 'comment' || /\s/.test(found)) return true;
  const hasNeighbour = /[\p{L},.] $/u.test(before) || (/["'>]$/.test(before) && /^(?:'s|,)? \p{L}/u.test(after));
  return region !== 'word' && hasNeighbour && !/^[a-z\d]/.test(found);
}

const FILE_NAME = /\.(?:md|txt|json|ya?ml|toml|csv|html?|py|sh|[cm]?[jt]s|png|jpe?g|svg|pdf|docx|xlsx)$/i;
const IN_URL = /(?:(?<!file):\/\/|\w\.[a-z]{2,24}[:/])[^\s"'`<>()[\]]*$/i;
const LOOKS_LIKE_ADDRESS = /\w[./@]\w/;

/** Whether the text is part of a domain, an account or a package name. Anybody could register the changed name. */
function isInAddress(edit: EditInLine): boolean {
  const { before, found, after } = edit;
  const dotted = widened(edit, found, DOTTED);
  if (IN_URL.test(before) || /@[\w.-]*$/.test(before) || /^[\w.+-]*@/.test(after)) return true;
  if (dotted !== found && /\.[a-z]{2,24}$/i.test(dotted) && !FILE_NAME.test(dotted)) return true;
  const command = (before + found + after).split('`').find((part) => part.includes(found)) ?? '';
  return packagesIn({ language: 'shell', text: command, start: 0 }).some(({ name }) => name.includes(found));
}

const USUAL_FOLDER =
  /^(?:skills|scripts|references|assets|templates|examples|docs|hooks|agents|commands|config|plugins|workflows)$/;

/**
 * Text such as "owner/repo" is taken to name a repository, unless a common folder name or an extension shows a path.
 */
function isRepository({ before, found, after }: EditInLine): boolean {
  const whole = (/[\w./\\~$}-]*$/.exec(before)?.[0] ?? '') + found + (/^(?:\.?[\w/-])*/.exec(after)?.[0] ?? '');
  const parts = /^(\w[\w-]*)\/(\w[\w.-]*)$/.exec(whole)?.slice(1);
  return parts !== undefined && !FILE_NAME.test(whole) && !parts.some((part) => USUAL_FOLDER.test(part));
}

/** Whether the author's rewrite replaces one whole address with another, as `ravensgate.io: example.com` does. */
function rewritesAddress({ found, after, replacement }: EditInLine): boolean {
  return LOOKS_LIKE_ADDRESS.test(found) && LOOKS_LIKE_ADDRESS.test(replacement) && !/^\.?[\w-]/.test(after);
}

/** Whether the replacement fits the syntax here: a name must stay a single name, and words may only replace words. */
function fitsRegion(edit: EditInLine): boolean {
  const { region, isInScriptCode, before, found, after, replacement } = edit;
  const isPlain = region === 'prose' || region === 'data' || /^[\p{L}\p{N}][\p{L}\p{N} _.@/-]*$/u.test(replacement);
  if (isInSentence(edit)) return isPlain;
  const isWholeScalar = /(?:^|["'[,:]|- )\s*$/.test(before) && /^\s*(?:$|["'\],:#])/.test(after);
  if (region === 'data' && isWholeScalar) return true;
  if (!isPlain || /\s/.test(replacement)) return false;
  const name = widened(edit, found, NAME);
  const isVariable = /^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(name) && /^[A-Z]\w*$/.test(replacement);
  // Only names like ENV_VARIABLE are changed in code. Any other may belong to a library or to the language.
  if (isVariable || region === 'code') return isVariable;
  const isPath = /[/\\]$/.test(before) || /^[\w-]*[./\\]\w/.test(after) || rewritesAddress(edit);
  if (isPath || region === 'prose') return true;
  // In a script, a name that is not a path may be a key or an argument that another program expects.
  return !isInScriptCode && (name.includes('-') || !replacement.includes('-'));
}

/** Why a name or phrase cannot be reworded here, if there is a reason. */
function wordingObstacle(edit: EditInLine): Obstacle | undefined {
  if (edit.region === 'code' && !fitsRegion(edit)) return 'name';
  if (isInAddress(edit) && !rewritesAddress(edit)) return 'address';
  return fitsRegion(edit) && (!isRepository(edit) || rewritesAddress(edit)) ? undefined : 'name';
}

const CREDIT = /copyright|©|\(c\)|\b(?:authors?|maintainers?|(?:created|made|written) by)\b/i;

/**
 * Whether a login appears as a plain word in prose or a comment. Anywhere else it may be the name of a product or a
 * public account, so it is only replaced once the author says that it is private.
 */
function isMention(edit: EditInLine, { repeats }: Place): boolean {
  return edit.found === repeats && isAlone(edit) && (edit.region === 'prose' || edit.region === 'comment');
}

/** Why a value such as a secret or a host cannot get its placeholder here, if there is a reason. */
function valueObstacle(edit: EditInLine, place: Place, file: JudgedFile): Obstacle | undefined {
  const { region, isInScriptCode, found, after, replacement } = edit;
  if (CATALOGUE[place.code].invisible) return isInScriptCode ? 'in-use' : undefined;
  const isName = (text: string): boolean => /^[A-Za-z_]\w*$/.test(text);
  if (region === 'code' && isSourceCode(file.path) && !(isName(replacement) && /^[A-Za-z_]/.test(found))) return 'name';
  // An address range such as 10.1.2.0/24 is left, because a single reserved address cannot replace a network.
  if (/^[\d.]+$/.test(replacement) && /^\/\d{1,2}\b/.test(after)) return 'no-placeholder';
  // If the value is the start of a longer host name, the placeholder plus the rest could be somebody else's host.
  if (replacement.includes('.')) return /^[-.]?\w/.test(after) ? 'address' : undefined;
  // A key in a script may be the public key of a service that the script calls. A password is never public.
  const mayBePublic = place.doubtful && (place.code === 'secret/jwt' || place.code === 'secret/literal');
  return isInScriptCode && mayBePublic && !followsPasswordName(file.text, place.start) ? 'in-use' : undefined;
}

interface JudgedFile {
  path: string;
  text: string;
}

/** Rewrites, known private words and logins outside a path are judged as wording, and the rest as values. */
function obstacleTo(edit: EditInLine, place: Place | undefined, file: JudgedFile): Obstacle | undefined {
  if (!place) return wordingObstacle(edit);
  if (!isListedWording(place.code) && !place.isLoginOutsidePath) return valueObstacle(edit, place, file);
  if (LEGAL_FILE.test(baseName(file.path)) || CREDIT.test(edit.before)) return 'credit';
  const isMisplaced = edit.region === 'code' || (place.doubtful && !isMention(edit, place));
  return wordingObstacle(edit) ?? (isMisplaced ? 'name' : undefined);
}

/** Tests whether an edit would make two names in a script equal, which would merge two variables or two keys. */
function mergeTest(text: string): (edit: EditInLine) => boolean {
  let present: Set<string> | undefined;
  const sources = new Map<string, string | undefined>();
  return (edit) => {
    present ??= new Set(text.match(/[\p{L}\p{N}_-]+/gu));
    const [from, to] = [widened(edit, edit.found, NAME), widened(edit, edit.replacement, NAME)];
    if (!sources.has(to)) sources.set(to, present.has(to) ? undefined : from);
    return sources.get(to) !== from;
  };
}

/**
 * Returns a function that decides whether an edit that removes a private value from this text is safe. An edit is
 * unsafe if it could break a script, change a credit, or make an address that someone else could own. Pass the function
 * the edits in order of position.
 */
export function editJudge(path: string, text: string): (proposal: Proposal) => Verdict {
  const isScript = programIn(path, text) !== undefined;
  const [regionAt, merges] = [regionsOf(path, text), mergeTest(text)];
  return ({ start, end, text: replacement, place }) => {
    const [before, after] = [lineBefore(text, start, CONTEXT_LENGTH), lineAfter(text, end, CONTEXT_LENGTH)];
    const region = regionAt(start);
    const isInScriptCode = isScript && region !== 'comment';
    const edit = { region, isInScriptCode, before, found: text.slice(start, end), after, replacement };
    const obstacle = obstacleTo(edit, place, { path, text });
    const isName = (!place || isListedWording(place.code)) && obstacle !== 'address' && !isInSentence(edit);
    return {
      obstacle: obstacle ?? (isName && isInScriptCode && merges(edit) ? 'name' : undefined),
      names: isName ? [widened(edit, edit.found, NAME), widened(edit, edit.found, DOTTED)] : [],
      isInScriptCode,
    };
  };
}
