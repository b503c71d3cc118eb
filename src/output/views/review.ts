import { byteSize, plural, shellWord } from '../../model/text.js';
import type { ReviewResult } from '../review/write.js';
import type { View } from '../view.js';
import { verifyView } from './verify.js';

export function reviewView(result: ReviewResult, verbose: boolean | undefined): View {
  const { path, bytes, withheld } = result.page;
  const gaps = withheld > 0 ? `; ${plural(withheld, 'file')} without a preview` : '';
  return { ...verifyView(result, verbose), next: `open ${shellWord(path)} in a browser (${byteSize(bytes)}${gaps})` };
}
