import { matchAt, words } from '../../core/text.js';
import { asBytes, type DocumentedRule, lineBefore, startsWord } from '../rule.js';
import { isMadeUpNumber } from './placeholders.js';

/** Each country that uses IBANs, with the length of its IBANs. */
const LENGTHS = `AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 ES24
  FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20
  LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31
  SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30`;
/** Web pages and word processors put no-break spaces between the groups. */
const GAP = String.raw`(?:[ -]|\xc2\xa0|\xe2\x80\xaf)?`;
const IBAN = new RegExp(String.raw`[A-Z]{2}\d\d(?:${GAP}[A-Z\d]){11,30}`, 'iy');
/** The beginnings of the sample IBANs that the registry and banks publish, and that manuals copy. */
const SAMPLE =
  /^(?:DE89370400440532|GB29NWBK6016|GB82WEST|GB33BUKB2020|FR14200410100505|NL91ABNA04171|ES9121000418450|BE68539007547|NO9386011117|CH93007620116|AT61190430023|IT60X0542811)/;

function hasValidCheckDigits(iban: string): boolean {
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
  return BigInt(digits) % 97n === 1n;
}

const ibanRule: DocumentedRule = {
  source: "ISO 13616, and SWIFT's IBAN registry",
  hits: [
    'Pay to NO28«»60317204859.',
    'IBAN DE15 «»4306 0967 1184 5273 00 BIC',
    'SE75 «»5000 0000 0583 9825 7411',
    'iban: no28«»60317204859',
    'NO28-«»6031-7204-859',
    'NO28\u00a0«»6031\u00a07204\u00a0859',
  ],
  misses: ['Build no2860317204859', 'Pay to NO2960317204859.', 'For example DE89 3704 0044 0532 0130 00'],
  triggers: words(LENGTHS).flatMap((entry) => [...'0123456789'].map((digit) => entry.slice(0, 2) + digit)),
  check({ text, binary, report }, at, trigger) {
    const written = startsWord(text, at) && !binary ? matchAt(IBAN, text, at)?.[0] : undefined;
    // A lower-case id or digest may have valid check digits by chance, so it needs the word "IBAN" before it.
    if (written === undefined || (/^[a-z]/.test(written) && !/iban/i.test(lineBefore(text, at, 24)))) return;
    const entry = LENGTHS.indexOf(trigger.slice(0, 2));
    const number = new RegExp(`^(?:${GAP}\\w){${LENGTHS.slice(entry + 2, entry + 4)}}`).exec(written)?.[0] ?? '';
    const [iban, end] = [number.replace(/\W/g, '').toUpperCase(), at + number.length];
    if (iban === '' || /\w/.test(text.charAt(end)) || !hasValidCheckDigits(iban)) return;
    // Banks pad a short account number with zeros, which must not make it look made up.
    if (!SAMPLE.test(iban) && !isMadeUpNumber(iban.slice(4).replace(/0{4,}/g, '0')))
      report('identity/bank-account', at, end);
    return end;
  },
};

const NUMBER_AFTER_LABEL = /["'*]{0,2}(?: is| ?[:=#|]|\xef\xbc\x9a)?[ *"'`]{0,4}(\d(?:[ .-]?\d){6,24})(?![\w-])/y;

/**
 * An account number that is not an IBAN is just digits, so it is reported only after a label such as "account number".
 */
const labelledRule: DocumentedRule = {
  source: 'the labels of invoices and payment forms',
  hits: ['Account number: 48«»271936', '银行卡号：6222 «»0217 4839 1650 274'],
  misses: ['Account number: 12345678', 'Account 48271936'],
  triggers: [
    ...['account number', 'account_number', 'accountnumber', 'account no.', 'bank account', 'acct no.', 'kontonummer'],
    ...['卡号', '银行账号', '口座番号', '계좌번호'].map(asBytes),
  ],
  check({ text, report }, at, label) {
    const [whole, number] = matchAt(NUMBER_AFTER_LABEL, text, at + label.length) ?? [];
    if (!whole || !number || isMadeUpNumber(number)) return;
    const end = at + label.length + whole.length;
    report('identity/bank-account', end - number.length, end);
    return end;
  },
};

/** The rules that find bank accounts: IBANs with valid check digits, and other numbers that a label introduces. */
export const bankAccountRules: readonly DocumentedRule[] = [ibanRule, labelledRule];
