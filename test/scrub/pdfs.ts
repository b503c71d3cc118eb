import { deflateSync } from 'node:zlib';

const bytesOf = (text) => Buffer.from(text, 'latin1');

/** Kerned in pieces, as typesetters write it, so that only a PDF reader sees the text whole. */
export const shown = (text, left = 20) => `BT /F1 9 Tf ${left} 700 Td [${text.replace(/.{1,7}/g, '($&) -8 ')}] TJ ET`;

export function stream(content, layers = 1) {
  let data = Buffer.from(content);
  for (let layer = 0; layer < layers; layer++) data = deflateSync(data);
  return `<</Length ${data.length}/Filter[${'/FlateDecode'.repeat(layers)}]>>\nstream\n${data.toString('latin1')}\nendstream`;
}

/** Appends objects, given by their numbers, as a program does that saves in place. */
export function saved(document, objects) {
  let [text, table] = [document.toString('latin1'), ''];
  const previous = /(\d+)\n%%EOF\n$/.exec(text.slice(-30))?.[1];
  for (const [number, body] of Object.entries(objects)) {
    table += `${number} 1\n${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${number} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `<</Size 9999/Root 1 0 R${previous ? `/Prev ${previous}` : ''}>>`;
  return bytesOf(
    `${text}xref\n0 1\n0000000000 65535 f \n${table}trailer\n${trailer}\nstartxref\n${text.length}\n%%EOF\n`,
  );
}

/** Every page shows object 4. */
export function pdf(content, { pages = 1, more = {} } = {}) {
  const numbers = Array.from({ length: pages }, (_, index) => 10 + index);
  const page = '<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 3 0 R>>>>>>';
  return saved(bytesOf('%PDF-1.4\n%\xe2\xe3\xcf\xd3\n'), {
    1: '<</Type/Catalog/Pages 2 0 R>>',
    2: `<</Type/Pages/Kids[${numbers.map((number) => `${number} 0 R`).join(' ')}]/Count ${pages}>>`,
    3: '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    4: content,
    ...Object.fromEntries(numbers.map((number) => [number, page])),
    ...more,
  });
}

export function savedOften(document, times) {
  return times === 0 ? document : savedOften(saved(document, { 4: stream(shown(`Draft ${times}`)) }), times - 1);
}

/** Objects 5 to 8: content that shows the text in a font with codes of its own, the font, its table, and resources. */
export function inOwnCodes(text) {
  const codes = Buffer.from([...text].map((letter) => letter.charCodeAt(0) + 128)).toString('hex');
  return {
    5: stream(`BT /F2 9 Tf 20 700 Td <${codes}> Tj ET`),
    6: '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding 7 0 R>>',
    7: `<</Differences[160 ${Array.from({ length: 95 }, (_, at) => `/uni00${(32 + at).toString(16).toUpperCase()}`).join('')}]>>`,
    8: '<</Font<</F2 6 0 R>>>>',
  };
}
