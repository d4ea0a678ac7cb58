/** English words that say nothing of a text's subject. A contraction is judged by what precedes its apostrophe. */
export const STOP_WORDS = new Set(
  `a about after again all also am an and any are aren as at be because been before being between both but by can could
  couldn did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers herself
  him himself his how i if in into is isn it its itself just let me more most my myself no nor not of ok okay on or other
  our ours ourselves please shall she should shouldn so some such than that the their theirs them themselves then there
  these they this those through to too us very was wasn we were weren what when where which while who whom whose why will
  with would wouldn yes you your yours yourself`.split(/\s+/),
);
