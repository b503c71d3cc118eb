import { matchAt } from '../../core/text.js';
import { asBytes, type DocumentedRule, startsWord } from '../rule.js';
import { isMadeUpNumber } from './placeholders.js';

const INTERNATIONAL =
  /(?<![\w+/)\]])\+[1-9]\d{0,2}[ -]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ -]\d{2,8}){0,4}(?![\w+/=]|[.,]\d)/y;
/**
 * The digits of a complete number with its country code. Ten digits could be a timestamp or a sum, so shorter numbers
 * count only if they are written with spaces.
 */
const COMPLETE = /^1[2-9]\d{9}$|^[2-9]\d{10,12}$/;
const SHORT_AND_SPACED = /^\+(?:4[57]|65|35[24]) (?:\d ?){7,8}$/;

const internationalRule: DocumentedRule = {
  source: 'ITU-T E.164',
  hits: ['Ring +«»49 171 5829034.', 'OWNER = "+«»47 918 27 364"', 'Ring +«»44 7812 345096.'],
  misses: ['Ring +1 202 555 0100 or +86 138 1234 5678.', 'sum = total +4791827364'],
  triggers: [...'123456789'].map((digit) => `+${digit}`),
  check({ text, binary, report }, at) {
    const number = matchAt(INTERNATIONAL, text, at)?.[0] ?? '';
    const isComplete = COMPLETE.test(number.replace(/\D/g, '')) || SHORT_AND_SPACED.test(number);
    if (isComplete && !binary && !isMadeUpNumber(number)) report('identity/phone', at, at + number.length);
    return undefined;
  },
};

/**
 * Matches from the end of a label to a number in the national format of North America, China, or a country that dials 0
 * first.
 */
const NATIONAL =
  /(?:[_ ]?(?:number|no\.?)|\xe5\x8f\xb7(?:\xe7\xa0\x81)?|\xeb\xb2\x88\xed\x98\xb8)?(?: at| on| is|["']?[:=]|\xef\xbc\x9a)?[ *"']{0,4}(\(\d{3}\) ?\d{3}[ .-]\d{4}|\d{3}[.-]\d{3}[.-]\d{4}|1[3-9]\d{9}|0[1-9]\d{0,3}(?:[ -]?\d){7,9})(?![\w-])/iy;

/** A number without a country code is reported only after a label such as "phone". */
const nationalRule: DocumentedRule = {
  source: 'the national formats of ITU-T E.123',
  hits: ['Phone: (617) 49«»2-7381', '手机：139«»27483916', 'Tel. 0171 58«»29034'],
  misses: ['Phone: (202) 555-0100', '手机：13812345678', 'Order 617-492-7381'],
  triggers: [
    ...['phone', 'mobile', 'cell', 'tel.', 'tel:', 'call me', 'text me', 'whatsapp'],
    ...['手机', '电话', '電話', '携帯', '전화', '연락처'].map(asBytes),
  ],
  check({ text, report }, at, label) {
    const [whole, number] = matchAt(NATIONAL, text, at + label.length) ?? [];
    if (!whole || !number || isMadeUpNumber(number) || (label.startsWith('tel') && !startsWord(text, at))) return;
    const end = at + label.length + whole.length;
    report('identity/phone', end - number.length, end);
    return end;
  },
};

/** The rules that find phone numbers. Numbers that are reserved for fiction, or that look made up, pass. */
export const phoneRules: readonly DocumentedRule[] = [internationalRule, nationalRule];
