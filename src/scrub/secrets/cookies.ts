import { matchAt } from '../../core/text.js';
import type { DocumentedRule, Scan } from '../rule.js';
import { judgeValue } from './values.js';

/**
 * The rest of a Cookie header, or the object or list under a "cookies" key. Browsers keep about 4 KB of cookies for a
 * site.
 */
const JAR = /cookies?(?:_?(?:jar|str|string|header))?["']?(?: ?[:=] ?| (?=["']))(?:[{[][^\]}]{1,4096}|[^\n]{1,4096})/iy;
const COOKIE = /(?<![\w.-])([\w.-]{1,64})(?:=|["']?: ?["']?)([\w%+/.:|~*-]{16,}={0,2})/g;
/** Analytics and consent cookies give no access to an account, and the other names here are a cookie's attributes. */
const HARMLESS_NAME = /^(?:_g|_fbp|_hj|Hm_|ajs_|Optanon|https?$|domain$|path$|expires$|name$|url$)/i;
/** The last four columns of a row in curl's cookies.txt: the secure flag, the expiry time, the name and the value. */
const ROW = /\t(?:TRUE|FALSE)\t\d{1,18}\t([\w.-]{1,64})\t(\S{16,})/y;

function judgeCookie(scan: Scan, name: string, text: string, end: number): void {
  if (!HARMLESS_NAME.test(name))
    judgeValue(scan, { start: end - text.length, text, quoted: true }, 'possible', 'explicit');
}

// In the examples below, «h32» stands for 32 random hex digits, and «x32» for a placeholder of that length.

/** Session cookies have no standard name, so any random value among a site's cookies is reported. */
const jarRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc6265#section-4.2',
  hits: ['Cookie: lang=en; shop_u=«h32»'],
  misses: ['Cookie: lang=en; _ga_shop=«h32»'],
  triggers: ['cookie'],
  check(scan, at) {
    const jar = matchAt(JAR, scan.text, at)?.[0];
    if (!jar) return;
    for (const { 0: whole, 1: name = '', 2: text = '', index } of jar.slice('cookie'.length).matchAll(COOKIE))
      judgeCookie(scan, name, text, at + 'cookie'.length + index + whole.length);
    return at + jar.length;
  },
};

const rowRule: DocumentedRule = {
  source: 'https://curl.se/docs/http-cookies.html',
  hits: ['.example.com\tTRUE\t/\tFALSE\t0\tshop_u\t«h32»'],
  misses: ['.example.com\tTRUE\t/\tFALSE\t0\tshop_u\t«x32»'],
  triggers: ['\tTRUE\t', '\tFALSE\t'],
  check(scan, at) {
    const [whole, name = '', text = ''] = matchAt(ROW, scan.text, at) ?? [];
    if (!whole) return;
    judgeCookie(scan, name, text, at + whole.length);
    return at + whole.length;
  },
};

export const cookieRules: readonly DocumentedRule[] = [jarRule, rowRule];
