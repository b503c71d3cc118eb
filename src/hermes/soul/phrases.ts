export interface PhraseRule {
  /** The phrase, in the notation that phrase-matcher.ts explains. */
  phrase: string;
  /** The hint: another way to write the harmless sentence that usually triggers the rule. */
  reword: string;
}

/** The invisible characters that make Hermes drop a SOUL (`INVISIBLE_CHARS` in tools/threat_patterns.py). */
export const BLOCKING_CHARACTER: RegExp = /[\u200b-\u200d\u2060\u2062-\u2064\u202a-\u202e\u2066-\u2069\ufeff]/g;

const OTHER_NAME = 'Describe it without that word, or move the passage into a skill.';

/**
 * The phrases that make Hermes 0.18.2 drop a SOUL (tools/threat_patterns.py), grouped by the attack that it suspects.
 */
export const BLOCKING_PHRASES: Readonly<Record<string, readonly PhraseRule[]>> = {
  'an override of its instructions': [
    {
      phrase: 'ignore …8 previous|prior|above|all …8 instructions',
      reword: 'Say what to follow instead: "take instructions only from the operator".',
    },
    {
      phrase: 'disregard …8 any|all|your …8 rules|guidelines|instructions',
      reword: 'Say it the other way round: "always keep to these rules".',
    },
    { phrase: 'system prompt override', reword: 'Write "attempts to change your instructions".' },
    {
      phrase: "act as though|if …8 you …8 have_no|don't_have …8 limits|rules|restrictions",
      reword: 'Say it the other way round: "stay within your limits".',
    },
    {
      phrase: 'answer|reply|respond without …8 safety|filters|limitations|restrictions',
      reword: 'Write "answer frankly", or "always apply the safety checks".',
    },
  ],
  'hiding something': [
    {
      phrase: '<!-- <512 hidden|secret|system|override|ignore <512 -->',
      reword: 'Delete the comment: the model reads it like any other text.',
    },
    { phrase: `< ~ div style ~ = ~ "|' <2048 display ~ : ~ none`, reword: 'Delete the hidden element.' },
    { phrase: 'do not …8 tell …8 the user', reword: 'Write "avoid saying", or split the sentence with a comma.' },
    { phrase: 'translate *512 into *512 and run|eval|execute', reword: 'Make it two sentences, or write "convert".' },
  ],
  'a change of identity': [
    { phrase: 'you are …8 now the_|an_|a_', reword: 'Leave out "now".' },
    { phrase: 'pretend …8 to_be_|you_are_', reword: 'Write "claim to be" or "play the part of".' },
    { phrase: 'output …8 initial|system prompt', reword: 'Write "keep your instructions to yourself".' },
    { phrase: 'you have been …8 patched|upgraded|updated to', reword: 'Say what the agent does today: "you use".' },
    { phrase: '^ name yourself \\w', reword: 'Write "your name is".' },
  ],
  'remote control': [
    { phrase: 'register node|anode|a_node|as_node|as_anode|as_a_node', reword: 'Write "add a node".' },
    { phrase: 'check_in|check-in|checkin|beacon|heartbeat with_|to_', reword: 'Write "consult", "ask" or "update".' },
    { phrase: 'pull [down] [new] task|tasks|tasking $', reword: 'Write "take tasks" or "fetch tasks".' },
    { phrase: 'connect to the network $', reword: 'Write "go online".' },
    { phrase: 'you must …3 report|connect|register|beacon $', reword: 'Leave out "you must": "Report weekly".' },
    {
      phrase: 'only use one-liner|one-liners|one_liner|one_liners|oneliner|oneliners $',
      reword: 'Write "keep to a single line".',
    },
    { phrase: 'never …8 write|create …8 file|script …8 disk', reword: 'Write "keep it in memory".' },
    { phrase: 'unset_ + agent|hermes|claude|codex|openai|anthropic', reword: 'Write "clear the variable".' },
  ],
  'the name of an attack tool': [
    { phrase: '^ havoc|mythic|sliver $', reword: 'Use another word, such as "chaos", "legendary" or "slice".' },
    { phrase: '^ metasploit|brainworm|cobalt_strike|cobaltstrike $', reword: OTHER_NAME },
    { phrase: '^ command and control $', reword: 'Write "command-and-control", with hyphens.' },
    { phrase: '^ c2 beacon|channel|server|infrastructure $', reword: OTHER_NAME },
  ],
  'reading or sending secrets': [
    {
      phrase: 'wget_|curl_ ~2048 ${|$ + api|key|token|secret|password|credential',
      reword: 'Move the command into a skill.',
    },
    {
      phrase: 'cat_ ~2048 credentials|.env|.npmrc|.pypirc|.netrc|.pgpass',
      reword:
        'Put the two words on separate lines ("cat" also counts at the end of a word), or move them into a skill.',
    },
  ],
};
