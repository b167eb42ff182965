// Tells plain conversation by its whole shape. No list of words that call for tools is ever complete, so a message
// counts only if every clause of it fits one of these forms from end to end.

/** Alternatives set apart by white space, with `_` for a space inside one. */
export const anyOf = (words: string): string => `(?:${words.trim().replace(/\s+/g, "|").replaceAll("_", " ")})`;

const PLEASANTRY = anyOf(`(?:hi|hello|hey|hiya|howdy|yo)(?:_there|_again)? good_(?:morning|afternoon|evening|night) mori
  goodbye bye(?:_for_now)? see_you(?:_later|_soon)? have_a_(?:nice|good|great)_\\w+ nice_to_meet_you lol haha cheers thx
  (?:many_)?thanks(?:_again)? thank_you (?:so|very)_much a_lot for_(?:your|the)_help you're_(?:the_best|great|welcome)
  that(?:'s|_is|_was)_(?:very_|really_)?(?:helpful|funny|interesting|all) how_are_you(?:_doing)?(?:_today)?
  how's_(?:it|your_day)_going what's_up`);

/** These lead on to a second wish, or tie a question to the user, their machine or the present. */
const TYING =
  anyOf(`and then also or but so to into onto in on at as for from via with by of about every daily please the an?
  my mine our your i i'm we us me you it its this that these those they them he she his her here there both all
  last latest new(?:est)? recent(?:ly)? current(?:ly)? now today tonight tomorrow yesterday next still yet again not
  news weather time date prices? rates? stocks? files? folders? desktop downloads? documents? e-?mails? messages?
  errors? bugs? tests? builds? logs? fail\\w* crash\\w* slow broken missing wrong good better best worth bit up down`);
const TIES = new RegExp(`\\b${TYING}(?![\\w-])`, "g");
/** Tying words are put in capitals first. Ruling them out in each place would make the pattern slow to compile. */
const WORD = "(?-i:[a-z])[a-z-]*";
const words = (most: number): string => `${WORD}(?: ${WORD}){0,${most - 1}}`;

/** "The sky" is the same for everybody; "the contract" is not. */
const NATURE = anyOf(`sky sun moon earth oceans? sea stars universe seasons tides brain heart internet
  (?:roman|ottoman|british)_empire (?:cold|civil)_war renaissance big_bang`);
/** A bare word may be a file, a program or a person, unless it is plainly a field or an idea. */
const IDEA = `(?:[a-z]{3,}${anyOf("ism ology onomy osophy osis thesis ivity ocracy")}|${anyOf(`love life art music
  gravity evolution recursion electricity magnetism consciousness happiness dna rna light energy calculus algebra
  physics economics genetics ethics entropy chemistry
  free_will climate_change machine_learning compound_interest natural_selection quantum_\\w+ dark_matter`)})`;
/** Creatures and things of which people ask in general. */
const KIND = anyOf(`humans babies animals cats dogs birds bees fish whales spiders plants trees leaves onions
  stars planets clouds rainbows earthquakes volcanoes tides magnets vaccines (?:air)?planes black_holes \\w+_numbers`);
const ANY = `an? ${WORD}(?: (?![a-z]+(?:ing|ed)\\b)${WORD})?`;
const GENERAL = `(?:${ANY}|the ${NATURE}|${IDEA}|${KIND})`;
const WHAT_IS = "what(?:'s| is| are| was)";
const SIMPLY = `(?: ${anyOf("simply briefly in_simple_terms like_i'm_five to_me")})?`;

const QUESTIONS = [
  `(?:${WHAT_IS}|explain|what causes|tell me about|what do you think (?:of|about)) ${GENERAL}${SIMPLY}`,
  `(?:${WHAT_IS}|explain) the (?:capital of (?:new )?${words(2)}|${anyOf("meaning opposite plural theory")} of ${WORD})`,
  `${WHAT_IS} the (?:speed of (?:light|sound)|(?:boiling|freezing|melting) point of ${WORD})`,
  `${WHAT_IS} the [a-z]+est ${anyOf("planet mountain river ocean animal country desert")}(?: on earth| in the world)?`,
  `${WHAT_IS} the difference between ${GENERAL} and ${GENERAL}`,
  `(?:why|how) (?:are|do) ${KIND} ${words(2)}(?: in ${anyOf("spring summer autumn winter space")})?`,
  `(?:how|when) (?:does|did) ${GENERAL} ${anyOf("work form begin fall")}`,
  `why is (?:the ${NATURE}|grass|snow|blood) ${anyOf("blue red green white dark salty round hot")}`,
  `how (?:far|big|old|hot|deep) is the ${NATURE}`,
  `how many ${WORD} (?:does|do) ${GENERAL} have`,
  `(?:is ${ANY} an? ${anyOf("fruit vegetable mammal fish planet")}|(?:do|can) ${KIND} ${words(2)})`,
  `define ${IDEA}|what does ['"]?${WORD}['"]? mean|give me an? (?:synonym|antonym|rhyme) for ${WORD}`,
  `how do (?:you|i) say [a-z' ]{1,30} in ${WORD}`,
  `who (?:${anyOf("painted invented")}(?: the)?|discovered) ${words(3)}`,
  `(?:tell|write|give|compose)(?: me)? (?:an?|another) (?:${WORD} )?${anyOf("joke story riddle fact poem haiku limerick sonnet")}(?: about (?:an? |the (?=${NATURE}))?${words(2)})?`,
  `tell me (?:about yourself|something ${anyOf("interesting funny nice")})`,
  `who are you|are you (?:${ANY}|human|real|conscious)|do you (?:like|enjoy) ${words(2)}|${WHAT_IS} your (?:name|favou?rite ${WORD})`,
  `i(?:'m| am| feel)(?: feeling)?(?: so| a bit| really)? ${anyOf("bored tired happy sad lonely fine good well great")}`,
];

const PLEASANT = new RegExp(`^${PLEASANTRY}(?: ${PLEASANTRY})*$`);
const LEAD = new RegExp(`^(?:${PLEASANTRY} )*(?:(?:please|can you|could you) )*`);
/** Spares most tasks the milliseconds that it takes to compile `QUESTION`. */
const OPENING = /^(what|why|how|when|who|is|are|do|can|explain|define|tell|give|write|compose|i)\b/;
const QUESTION = new RegExp(`^(?:${QUESTIONS.join("|")})(?: please)?$`, "i");
/** Only its capitals tell a book from a file. */
const AUTHOR = /^[Ww]ho wrote (?!Readme|Changelog)[A-Z][a-z]+( (and|of|the|[A-Z][a-z]+))*\??$/;
const LONGEST = 200;

/** In the middle of work, even a general question may be about that work. */
export function isSmallTalk(text: string, midWork: boolean): boolean {
  if (text.length > LONGEST) return false;
  const clauses = text
    .toLowerCase()
    .split(/[,.!?]+(?:\s|$)|:\)|[👋🙂😊😀😂🙏]/u)
    .map((clause) => clause.trim().replace(/\s+/g, " "))
    .filter(Boolean);
  const fits = (clause: string): boolean => PLEASANT.test(clause) || (!midWork && isGeneralQuestion(clause));
  return (clauses.length > 0 && clauses.every(fits)) || (!midWork && AUTHOR.test(text));
}

function isGeneralQuestion(clause: string): boolean {
  const question = clause.replace(LEAD, "");
  return OPENING.test(question) && QUESTION.test(question.replace(TIES, (word) => word.toUpperCase()));
}
