import { wordSet } from './words.js';

/** Words that make a term wherever they stand, even capitalised in what looks like a name. */
export const RESTRICTIVE: RegExp =
  /^(?:non-?comm|noncom|nonprofit|noderiv|sharealike|prohib|forbid|restrict|confidential|proprietar|revo[kc]|expir|terminat|unauthori|unlicensed|disallow|withdraw|rescind|royalt|resale|resell|verbot|interdit|kommerz|nichtkomm)|^(?:not|only|solely|must|shall|cannot|never|unless|until|except|excluding|void|invalid|banned|denied|consent|approval|required?|requires|nc|nd|a?gpl(?:v\d)?|lgpl(?:v\d)?|sspl|busl|affero|polyform)$|禁止|商用|商业|商業|不得|[仅僅]|금지|запре/;

/** Words that make a term in a sentence, though any of them might be part of a company's or person's name. */
export const OPERATIVE: RegExp =
  /^(?:commerc|comerci|profit|monet|redistribut|sublicens|evaluat|subscri|purchas|oblig|permi[st]|licensee|exclu|limit|supersed|overrid|overrul|prevail|notwithstand|amend|condition|militar|weapon|compet|personal|internal|privat|academ|educat|noneduc|tempor|laps|ceas|suspend|cancel|obsolet|reserv|retain|withh|agree|notif|regist|disclos|indemn|donat|credit|acknowledg|sa$)|^(?:no|non|nor|none|nobody|neither|without|but|however|if|when|after|before|during|provided|subject|may|can|should|will|need|needs|ought|t|don|you|your|us|me|use|usage|users?|sell|sold|sale|pay|paid|payments?|payable|fees?|charges?|costs?|price|owes?|buy|dollars?|euros?|trial|demo|draft|preview|ask|contact|send|obtain|written|allowed|barred|ends?|valid|longer|days?|months?|annual|monthly|train|training|customers?|employees?|members?|students?|subscribers?|production|business|research|evil|keep|remove|delete|share|copy|modify|distribute|publish)$/;

/** Words that say what a licence covers and where things came from. No term can be put together from them alone. */
export const DESCRIPTIVE: ReadonlySet<string> = wordSet(`
  a an the this these that those it its itself their they them each every all any some both either other another
  others own s of in on at by with within from into to under as and or also is are was were be been being has have
  which where here there above below following follows follow per via such e g i eg ie etc
  license licenses licensed licensing copyright copyrights copyrighted c © spdx identifier filecopyrighttext notice notices
  terms text texts full complete legal version v information details summary
  author authors contributor contributors contributions holder holders owner owners maintainer maintainers developers
  respective original originally various individuals many present name names year years yyyy fullname affiliates inc llc ltd
  software code source work works project package packages pack library libraries module modules program product
  file files folder folders directory directories subdirectory repository content contents material materials
  part parts portion portions component components dependency dependencies documentation docs readme soul skill skills
  config configuration template templates schema schemas script scripts font fonts icon icons image images data
  example examples sample reference references specification spec asset assets test tests implementation
  third party parties upstream external externally vendored vendor bundled bundles included includes include including
  contains contain contained ship ships shipped carries carry carried travels travel keeps comes accompanies
  covers cover covered applies apply released distributed published available made found located listed lists reproduced
  based derived adapted taken copied ported forked inspired borrowed imported generated created developed maintained used uses
  separate separately different otherwise states stated says noted marked indicated specified unmodified unchanged verbatim
  originating originates consists defined displayed prose fork extended extracted authored according header repository list
  changes modifications thanks logo artwork similarly permissive
  modified everything anything else rest what who whose we our ours wrote falls stays stay governs governed than unknown
  see refer read please visit commit alongside beside inside next dual option choice open free public
  mit expat x11 isc bsd clause new simplified revised apache zlib cc0 unlicense 0bsd`);

/** Fixed wordings that hold a word which would otherwise make a term. Each is matched on lower-case words. */
export const HARMLESS_PHRASES: RegExp = new RegExp(
  `(?<= )(?:${[
    'all rights? reserved',
    '(?:with|and) (?:no )?reserved font names?',
    '(?:except|unless) (?:where |as |when |if )?(?:(?:a|the|that) (?:file|folder|skill) )?(?:itself )?(?:(?:states|says|stated|noted|marked|indicated|specified) otherwise|otherwise (?:stated|noted|marked|indicated|specified))',
    '(?:does not|doesn t) (?:cover|apply to|extend to)(?= (?:the |any )?(?:bundled |vendored )?third party)',
    'only(?= (?:to )?th(?:e|is) (?:pack|project|repository) s own (?:content|files|work|material))',
    '(?<=own (?:content|files|work|material) )only$',
    '(?:can|may) be found',
    'for (?:more |further |full |the )?(?:details|information)',
    '(?<=(?:copyrights?|notices?|licenses) )for',
    'for use(?= as follows)',
    'except as (?:documented|noted|listed|described) below',
    'byte for byte',
    '(?:written|ported) by',
    'used with permission',
    'derivative work of',
    'additional (?:contributors|authors|code|functionality|work)',
    'you (?:may|can) choose(?= either| one| any| between)',
    'automatically (?:added|generated) by (?:\\w+ ){1,5}do not edit',
    '(?:written|made|authored|created) for(?= th(?:e|is) (?:pack|project))',
    '(?<=third party (?:\\w+ ){1,6})not covered',
    'except (?:for )?(?=(?:the )?(?:bundled |vendored )?third party)\\w+',
    '(?<=^ )for(?= \\S+ software$)',
    'at your (?:option|choice)',
    'remains? (?:under|with)',
    'keep (?:their|its) own',
    'we recommend you read them as their terms may differ',
    'for exact contribution history see the revision history',
    'voluntary contributions',
    'copyright and related rights for sample code are waived',
  ].join('|')})(?= |$)`,
  'g',
);

/** What a licence calls its own parties, and what may join their names. */
export const PARTY: ReadonlySet<string> = wordSet(`
  the a an any its his her their this other of or and nor s author authors copyright holder holders owner owners contributor
  contributors project name names organization company above listed inc software`);
