const FORMS = `begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child children,
  choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt, find found,
  fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone goes,
  grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known, lead led,
  lose lost, make made, mean meant, meet met, override overrode overridden, overwrite overwrote overwritten, pay paid,
  person people, rebuild rebuilt, rewrite rewrote rewritten, run ran, say said, see saw seen, sell sold, send sent, show shown,
  sleep slept, speak spoke spoken, spend spent, stick stuck, take took taken, teach taught, tell told, think thought,
  throw threw thrown, understand understood, win won, write wrote written`;

/** The plain forms of English words that a stemmer cannot tell: a question asks what did break, and its answer says what broke. */
export const PLAIN_FORMS = new Map(
  FORMS.split(',').flatMap((entry) => {
    const [plain = '', ...others] = entry.trim().split(' ');
    return others.map((form) => [form, plain]);
  }),
);
