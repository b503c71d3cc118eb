/**
 * How surprising each letter is after another in technical English, in half bits, as base-36 digits. Row and column 0
 * stand for the edge of a word, 1 to 26 for a to z. Counted by scripts/evaluate-scrub/count-letter-pairs.ts over the
 * skills of Hermes Agent 0.18.2 (Nous Research, MIT).
 */
const LETTER_PAIRS: readonly string[] = [
  'm897899ba9ff99ba7e868bcajgj',
  'aka89ifam9ld696kam685bcffbk',
  '86efe6ghh7cm5df6gl7ac7hikcm',
  '86mbk6jm69m89im5hm9d69mmkdm',
  '38ffc4gdi6hmdhi9gmb9fagiiem',
  '59f97ccdjfll9a6gbe669hceagm',
  '77imm68il4mm8hh5im8ca8mkibm',
  '39fkl5ib88mmaeaaem7af9mjlem',
  '55hjh4hmm6mlede6imad8bljmbm',
  'cac7aabamlmg9946bjb87hamfmb',
  '86fjg4jjj9fjjjj5dcg8j5ggjjj',
  '4aegd4dcj6mmahadbmg6cdhclem',
  '56ggb5fil6mh7fj7fmiabafjm8m',
  '75ahg4gjm6mjeaf76mmbh9mmmgm',
  '59g887c5j9idehdafmi76dcklfm',
  '9cca9hcchcgc984a9m6998b9ghm',
  '86kie6jia9mm7im79m5a8amjhcm',
  '8ckfckkkfhkgacghkefdf1kahhk',
  '66gbb4ecj7mcdbc7emc99behkbm',
  '3bmaj7gm98mddehaaki96alfmdm',
  '57kci5hm85mmdgh8fm89bamgjbm',
  'b9a9b9ebm9mm786g9m666mimgjk',
  'a6mil2gik5mmfkm9mmiekimkhem',
  '65hff6ii76mlcm87gj98gklhllm',
  '49m8g7ehd7mjdehc5jjf5emjbfj',
  '1edeiagemcmmbbaa9mf8agmfjmg',
  'a5kkk2kkf7kkgkk8kkhhkgfkkcd',
];

export function pairBits(first: number, second: number): number {
  const digit = (LETTER_PAIRS[first] as string).charCodeAt(second);
  return (digit - (digit > 57 ? 87 : 48)) / 2;
}
