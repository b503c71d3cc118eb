const TEXT = String.raw`(?:\.(?:txt|md|markdown|rst|text|adoc))?$`;
const PLAIN = new RegExp(`^(?:(?:un)?licen[cs]e|copying|ofl|eula)${TEXT}`, 'i');
const AS_DOCUMENT = /^(?:LICEN[CS]E|EULA)\.(?:html?|pdf|rtf|docx?)$/;
const TERMS = /^(?:TERMS(?:[-_]OF[-_]USE)?|COPYRIGHT)(?:\.(?:txt|md))?$/;
const QUALIFIED =
  /^(?:[\w.-]{1,60}[-_.])?(?:(?:un)?licen[cs]es?|copying|copyright|ofl|eula|terms)(?:[-_.][\w.+-]{1,60})?$/i;
const NOT_PROSE =
  /\.(?:[cm]?[jt]sx?|py[ci]?|json|ya?ml|toml|sh|html?|css|map|svg|png|jpe?g|pdf|xml|go|rs|rb|java|[ch]|csv|sql|tmpl|template|j2)(?:\.LICENSE\.txt)?$/i;
const NOTICE = new RegExp(`^notices?${TEXT}`, 'i');
const OF_OTHERS = /(?:third|3rd)[-_.]?party/i;

/** A name that holds the licence of its folder or of a font beside it, such as LICENSE.txt, LICENSE-MIT or Lora-OFL.txt. */
export function isLicenseName(name: string): boolean {
  return (
    PLAIN.test(name) ||
    AS_DOCUMENT.test(name) ||
    (mayBeLicenseName(name) && /LICEN[CS]E(?!S)|COPYING|OFL|EULA/.test(name))
  );
}

/** Also names such as license-guide.md, where only the text can tell. */
export function mayBeLicenseName(name: string): boolean {
  return QUALIFIED.test(name) && !NOT_PROSE.test(name) && !OF_OTHERS.test(name);
}

/** A name that holds terms as often as it holds a glossary or a list of authors. */
export function isTermsName(name: string): boolean {
  return TERMS.test(name);
}

export function isNoticeName(name: string): boolean {
  return NOTICE.test(name);
}

export function isFontName(name: string): boolean {
  return /\.(?:[ot]tf|woff2?)$/i.test(name);
}
