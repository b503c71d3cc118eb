import { isCapitalised, type Word, wordSet } from './words.js';

/** A test for words and `stems*`. As patterns, these lists would take longer to compile than a small pack takes to check. */
function wordList(list: string): (word: string) => boolean {
  const entries = wordSet(list);
  return (word) => {
    let length = Math.min(word.length, LONGEST_STEM);
    while (length > 2 && !entries.has(`${word.slice(0, length)}*`)) length--;
    return length > 2 || entries.has(word);
  };
}

const LONGEST_STEM = 12;

const isListedRestrictive = wordList(`
  noncom* nonprofit* noderiv* sharealike prohib* forbid* restrict* confidential* proprietar* revoc* revok* expir*
  terminat* unauthori* unlicensed disallow* withdraw* rescind* royalt* resale resell* nontransfer* not only solely must
  shall cannot never unless until except excluding void invalid banned denied consent approval require required requires
  nc nd gpl gplv* agpl* lgpl* sspl busl affero polyform mandatory compulsory hobbyist* shareware postcardware
  donationware freeware trialware unwelcome disallowed exempt`);

/**
 * In another language no dictionary of ours tells a term from a name. But a term says one of a few things: only, not,
 * for, forbidden, use, purposes, private, commercial or sale.
 */
const isForeignTerm = wordList(`
  ausschlie* uniquement seulement somente apenas solamente sólo únicamente soltanto esclusivam* alleen uitsluitend
  tylko wyłącz* pouze endast sadece yalnızca csak только лише тільки исключит*
  nicht* kein keine keinen keiner ohne niet ikke inte não не voor für pour para dla för для için untuk
  verbot* untersagt interdit* défendu* proibid* vedado vedada vietat* verboden zakaz zakázán* zabron* förbjud* forbudt kiellet*
  yasak yasaktır dilarang tilos запре* заборон*
  uso utilisation utilizzo utilizaç* utilizaci* użyt* použit* užití använd* kullanım* penggunaan использ* використ*
  fins fines lucrati* lucro scopi celów celach doeleinden цели целях целей
  privad* privatg* privé* prywatn* soukrom* persönlich* pessoal persoonlijk* personlig* osobist* osobní kişisel pribadi личн* особист*
  kommerz* kommers* komerc* nekomer* niekomer* komersi* gewerb* ticari kaupalli* коммерч* некоммерч* комерц*
  verkauf* verkoop* revente reventa revenda vendita rivendita sprzeda* продаж*`);

/** Parts of a compound, or of text that has no spaces. */
const UNSPACED_RESTRICTIVE =
  /gebrauch|nutzung|zweck|gebruik|(?<!有)限|[禁仅僅须須需勿费費]|商[用业業]|不[得可能允]|未[经經]|[利使]用|用途|用户|联系|のみ|금지|상업/;

/** Words that make a term wherever they stand, even capitalised in what looks like a name. */
export function isRestrictive(word: string): boolean {
  return isListedRestrictive(word) || isForeignTerm(word) || UNSPACED_RESTRICTIVE.test(word);
}

/** Words that make a term in a sentence, though any of them might be part of a company's or person's name. */
const isOperative: (word: string) => boolean = wordList(`
  commerc* comerci* profit* monet* redistribut* sublicens* evaluat* subscri* purchas* oblig* permis* permit*
  licensee* exclu* limit* supersed* overrid* overrul* prevail* notwithstand* amend* condition* militar* weapon*
  compet* personal* internal* privat* academic* academia educat* noneduc* tempor* laps* ceas* suspend* cancel* obsolet* reserv*
  retain* withh* agree* notif* regist* disclos* indemn* donat* credit* acknowledg* non* sa no nor nobody neither
  without but however if when after before during provided subject may can should will need needs ought t don you
  your us me use usage user users sell sold sale pay pays paying paid payment* payable fee fees charge charges cost
  costs price owe owes buy dollar dollars euro euros trial demo draft preview ask contact send obtain written
  allowed barred end ends valid longer day days month months annual monthly train training customer customers
  employee employees member members student students subscriber subscribers production business research evil keep
  remove delete share copy modify distribute publish edition editions hobby anti ethical closed secret patent* seat seats usd eur
  expected region* territor* resident* citizen* staff through max maximum further additional purpose purposes school schools
  sponsor sponsors nur nie hanya personnel* éducati* académi* acadêmi* interne interno`);

/**
 * Words that say what a licence covers and where things came from. None tells of who, when, how many, what is to be
 * shown or kept, or of works yet to be made, which is what terms are made of.
 */
export const DESCRIPTIVE: ReadonlySet<string> = wordSet(`
  a an the this these that those it its itself their they them each all any some both either other another
  others own s of in on at by with within from into to under as and or also is are was were be been has have
  which where here there above below following follows follow via such e g i eg ie etc
  license licenses licensed licensing copyright copyrights copyrighted c © spdx identifier filecopyrighttext notice notices
  terms text texts full complete legal version v information details summary
  author authors contributor contributors holder holders owner owners maintainer maintainers developers collaborators
  respective original originally various individuals many present name year years yyyy fullname affiliates inc llc ltd
  software code source work project package packages pack library libraries module modules program
  file files folder folders directory directories subdirectory repository content contents material materials
  part parts portion portions component components dependency dependencies documentation docs readme soul skill skills
  config configuration template templates schema schemas script scripts font fonts icon icons image images data
  example examples sample reference references specification spec asset assets test tests implementation
  third party parties upstream external externally vendored vendor bundled bundles included includes including
  contains contained ships shipped travels comes accompanies
  covers cover covered applies apply released distributed published available made found located listed lists reproduced
  based taken copied ported inspired borrowed imported generated created developed maintained used uses
  separate separately different otherwise states stated says noted marked indicated specified
  originating originates consists defined prose extended extracted authored according header list thanks artwork similarly
  permissive everything anything else rest what who whose wrote falls governs governed than unknown note one elsewhere
  see refer read please visit commit alongside beside dual option free
  path someone somebody trademarks title later earlier commits repo structure modifies borrows compiled find feature
  several two root top level parent main node js javascript core plugin table tables profile format guide notes
  depends utilizes support parser parsing remainder port previously methods functions
  mit expat x11 isc bsd clause new simplified revised apache zlib cc0 unlicense 0bsd`);

/** Fixed wordings that hold a word which would otherwise make a term, each with a word that it cannot be without. */
export const HARMLESS_PHRASES: readonly [string, RegExp][] = [
  ['reserved', /\ball rights? reserved\b/g],
  ['font', /\b(?:with|and) (?:no )?reserved font names?\b/g],
  [
    'otherwise',
    /\b(?:except|unless) (?:where |as |when |if )?(?:(?:a|the|that) (?:file|folder|skill) )?(?:itself )?(?:(?:states|says|stated|noted|marked|indicated|specified) otherwise|otherwise (?:stated|noted|marked|indicated|specified))\b/g,
  ],
  [
    'third',
    /\b(?:does not|doesn t) (?:cover|apply to|extend to)(?= (?:the |any )?(?:bundled |vendored )?third party)\b/g,
  ],
  ['only', /\bonly(?= (?:to )?th(?:e|is) (?:pack|project|repository) s own (?:content|files|work|material))\b/g],
  ['only', /\b(?<=own (?:content|files|work|material) )only$\b/g],
  ['found', /\b(?:can|may) be found\b/g],
  ['for', /\bfor (?:the )?(?:more |further |full |complete )?(?:licen[cs]e )?(?:details|information|text|terms)\b/g],
  ['for', /\b(?<=(?:copyrights?|notices?|licenses) )for\b/g],
  ['follows', /\bfor use(?= as follows)\b/g],
  ['except', /\bexcept as (?:documented|noted|listed|described) below\b/g],
  ['without', /\bwithout (?:any )?(?:changes?|modifications?|edits)\b/g],
  [
    '',
    /\b(?:retains?|keeps?|carr(?:y|ies)|(?:remains?|stays?) under) (?:their|its) (?:own|original|respective)\b|\bour own\b/g,
  ],
  [
    '',
    /\b(?:derived|adapted|forked) from\b|\bfrom which (?:\w+ ){1,6}derived\b|\b(?:a|an) (?:fork|translation|adaptation) of\b|\bopen source\b|\bas per\b/g,
  ],
  ['redistributed', /\bredistributed (?:here )?under\b/g],
  ['version', /\b(?<=version \S+ (?:\d+ )?)(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*(?= \d{4})/g],
  ['byte', /\bbyte for byte\b/g],
  ['by', /\b(?:written|ported) by\b/g],
  ['permission', /\bused with permission\b/g],
  ['derivative', /\bderivative work (?:of|based)\b/g],
  ['additional', /\badditional (?:contributors|authors|code|functionality|work)\b/g],
  ['choose', /\byou (?:may|can) (?:choose|pick)(?= either| one| any| between)\b/g],
  ['automatically', /\bautomatically (?:added|generated) by (?:\w+ ){1,5}do not edit\b/g],
  ['for', /\b(?:written|made|authored|created) for(?= th(?:e|is) (?:pack|project))\b/g],
  ['covered', /\b(?<=third party (?:\w+ ){1,6})not covered\b/g],
  ['except', /\bexcept (?:for )?(?=(?:the )?(?:bundled |vendored )?third party)\w+\b/g],
  ['for', /\b(?<=^ )for(?= \S+ software$)\b|(?<=^ (?:the )?(?:\S+ )?license )for\b/g],
  ['your', /\bat your (?:option|choice)\b/g],
  ['recommend', /\bwe recommend you read them as their terms may differ\b/g],
  ['exact', /\bfor exact contribution history see the revision history\b/g],
  ['members', /\bteam members(?= are listed)\b/g],
  ['agreement', /\b(?<=^ (?:software )?license )agreement(?= bsd|$)/g],
  ['end', /\bend of terms and conditions$/g],
  ['provided', /\bprovided (?=below|in the)/g],
  ['contributions', /\bvoluntary contributions\b|\bcontributions (?:from|by)(?: many| other)*(?: people)?\b/g],
];

/** What a licence calls its own parties, and what may join their names. */
export const PARTY: ReadonlySet<string> = wordSet(`
  the a an any its his her their this other of or and nor s author authors copyright holder holders owner owners contributor
  contributors project name names organization company above listed inc software`);

export function isTerm(word: Word, inName: boolean): boolean {
  return isRestrictive(word.text) || (!(inName && isCapitalised(word)) && isOperative(word.text));
}

/** A word that adds nothing: a descriptive one, part of the licence's name, a number or a commit. */
export function isKnown({ text, soft }: Word, ownWords: ReadonlySet<string>): boolean {
  return soft || DESCRIPTIVE.has(text) || ownWords.has(text) || /^v?[\d.]+$|^[\da-f]{7,}$/.test(text);
}
