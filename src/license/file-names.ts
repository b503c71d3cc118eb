const TEXT = String.raw`(?:\.(?:txt|md|markdown|rst|text|adoc))?$`;
const AGREEMENT = '(?:(?:end[-_ ]?user|software|commercial)[-_ ]?)?licen[cs](?:e|ing)[-_ ]?(?:agreement|terms)';
const PLAIN = new RegExp(`^(?:(?:un)?licen[cs]e|copying|ofl|eula|${AGREEMENT})${TEXT}`, 'i');
const AS_DOCUMENT = new RegExp(String.raw`^(?:licen[cs]e|eula|${AGREEMENT})\.(?:pdf|rtf|docx?)$`, 'i');
const AS_PAGE = /^(?:LICEN[CS]E|EULA)\.html?$/;
const TERMS = /^(?:TERMS(?:[-_]OF[-_]USE)?|COPYRIGHT|LEGAL)(?:\.(?:txt|md))?$/;
const TERMS_OR_TOPIC =
  /(?:^|[-_. ])(?:licen[cs](?:e|ing|ia)|licença|lizenz|eula|agreement|terms|tos|legal|copyright|nutzungsbedingungen)(?:[-_. ]|$)|许可协议|授权协议|使用条款|版权声明|利用規約|使用許諾|이용약관/i;
const QUALIFIED =
  /^(?:[\w.-]{1,60}[-_.])?(?:(?:un)?licen[cs]es?|copying|copyright|ofl|eula|terms)(?:[-_.][\w.+-]{1,60})?$/i;
const NOT_PROSE =
  /\.(?:[cm]?[jt]sx?|py[ci]?|json|ya?ml|toml|sh|html?|css|map|svg|png|jpe?g|pdf|xml|go|rs|rb|java|[ch]|csv|sql|tmpl|template|j2)(?:\.LICENSE\.txt)?$/i;
const NOTICE = new RegExp(`^notices?${TEXT}`, 'i');
const OF_OTHERS = /(?:third|3rd)[-_.]?party/i;

/** Whether the name alone shows that this is a licence file, such as LICENSE.txt, LICENSE-MIT or Lora-OFL.txt. */
export function isLicenseName(name: string): boolean {
  return (
    PLAIN.test(name) ||
    AS_DOCUMENT.test(name) ||
    AS_PAGE.test(name) ||
    (mayBeLicenseName(name) && /LICEN[CS]E(?!S)|COPYING|OFL|EULA/.test(name))
  );
}

/** Also accepts names such as license-guide.md, where only the content can show whether it is a licence. */
export function mayBeLicenseName(name: string): boolean {
  return QUALIFIED.test(name) && !NOT_PROSE.test(name) && !OF_OTHERS.test(name);
}

/**
 * Names such as TERMS.md or COPYRIGHT. Such a file may hold terms, but may as well be a glossary or a list of authors.
 */
export function isTermsName(name: string): boolean {
  return TERMS.test(name);
}

/**
 * Names such as "Acme Terms of Use.txt" or legal.md. Such a file may hold the terms of its folder, or only discuss
 * terms.
 */
export function mayBeTermsName(name: string): boolean {
  return TERMS_OR_TOPIC.test(name) && /^[^.]+$|\.(?:txt|md|rst|rtf|html?)$/i.test(name) && !OF_OTHERS.test(name);
}

/** The REUSE convention keeps a project's licence texts in LICENSES/, each named by its id. */
export function isInLicensesFolder(path: string): boolean {
  return /(?:^|\/)LICENSES\/[^/]+\.(?:txt|md)$/.test(path);
}

const ANNOTATIONS = /(?:^|\/)(?:REUSE\.toml|\.reuse\/dep5)$/;

/** The folder whose files a REUSE.toml or a .reuse/dep5 annotates. */
export function annotatedFolder(path: string): string | undefined {
  const at = path.endsWith('REUSE.toml') || path.endsWith('dep5') ? path.search(ANNOTATIONS) : -1;
  return at === -1 ? undefined : path.slice(0, at);
}

/**
 * In the REUSE convention, `logo.png.license` holds the licence header of `logo.png`. We call such a file a sidecar.
 */
export const SIDECAR = '.license';

/** Whether the file is one of those in which a REUSE project states its licences. */
export function isReusePath(path: string): boolean {
  return path.endsWith(SIDECAR) || isInLicensesFolder(path) || annotatedFolder(path) !== undefined;
}

export function isNoticeName(name: string): boolean {
  return NOTICE.test(name);
}

/** Such as THIRD_PARTY_NOTICES.md, which keeps the credits that other people's licences ask for. */
export function isOthersNoticeName(name: string): boolean {
  return OF_OTHERS.test(name) && new RegExp(`(?:notice|licen[cs]e)s?${TEXT}`, 'i').test(name);
}

export function isFontName(name: string): boolean {
  return /\.(?:[ot]tf|woff2?)$/i.test(name);
}
