/** What each token of the cell language is. No name is reserved, so its neighbours tell, as in the Python parser. */
import type { StringStream } from '@codemirror/language';

export type Kind = 'magic' | 'option' | 'keyword' | 'quantity' | 'arrow' | 'bidirected' | 'value' | 'quoted' | 'comment';
type Scope = 'group' | 'attributes' | 'query' | 'effect' | 'question';

export interface State {
  scopes: Scope[]; // one for each open bracket
  last: string; // the token before: a sign, a keyword, NAME, or START
  opens: Scope | null; // what a bracket would open here, where the word before it settles that
  options: boolean; // on the magic's line
  sources: boolean; // in an `available` statement
}

const NAME = 'name';
const START = ';';
const DEEPEST = 200;
const LETTER = String.raw`[\p{L}\p{N}\p{M}\p{Cf}_.%'’′ʹ´″‴]`;
const NAME_START = String.raw`[\p{L}\p{N}_%."'“„‘]`;
const WORD = new RegExp(String.raw`^\.?[\p{L}\p{N}_%]${LETTER}*(?:(?:[-‐‑−]|(?<=\d[eE])\+)[\p{L}\p{N}_]${LETTER}*)*`, 'u');
const QUOTED = /^(?:"(?:[^"\\]|\\.)*(?:"|$)|'(?:[^'\\]|\\.)*'?|[“”„](?:[^"“”\\]|\\.)*["“”]?|[‘‚](?:[^'‘’]|’\p{L})*['‘’]?)['’′]*/u;
const BIDIRECTED = /^(?:<[-‐‑−‒–—―]{1,4}>|[↔⟷⭤🡘])/u;
const ARROW = /^(?:[-‐‑−‒–—―]{1,4}>|<[-‐‑−‒–—―]{1,4}|[→⟶➔➜➝➞⭢🡒←⟵⭠🡐])/u;
const DOT_COMMENT = /^(?:\/\/.*|\/\*.*?(?:\*\/|$))/;
const OPTION = /^(?:--?|[–—])[A-Za-z][\w-]*/;
const QUANTITY = /^(?:Pr?|pr?|ℙ|𝑃|E|e|𝔼|𝐸)(?=_|$)/u;
const EXPECTATION = /^(?:E|e|𝔼|𝐸)(?:_|$)/u;
const EFFECT = /^(?:ATE|ETT|ATT|CDE|NDE|NIE|PIE|PSE|PN|PS|PNS|TV|DE|IE|SE|Direct_?Effect)$/i;
const QUESTION =
  /^(?:separated|adjustment|optimal|adjusts|frontdoor|instruments|implications|ancestors|descendants|components|subgraph|projection)$/i;
const RESTRICTION = /^(?:require|exclude)$/i;
const DO = /^(?:do|Do|DO|𝑑𝑜)$/u;
const OBSERVATIONS = /^obs(?:ervation(?:s|al)?)?$/i;
const ATTRIBUTE = /^(?:latent|unobserved|observed|exposure|source|outcome|target|pos|[lueo])$/i;
const CLAUSE = /^(?:via|along|from|to)$/i;

// What may follow a word.
const PARENTHESIS = /^\s*\(/;
const OPERAND = new RegExp(String.raw`^\s*(?:\{|${NAME_START})`, 'u');
const NAME_OR_VALUE = new RegExp(String.raw`^\s*(?:[-−+]\.?\d|${NAME_START})`, 'u');
const SOURCE = new RegExp(String.raw`^\s*(?:[:=]|${NAME_START})`, 'u');
const WRAPPED = /^\s*(?:[^\s{<>]+\s*|"[^"]*"\s*)?\{/;
const MARKS = /^\s*\[\s*(?:(?:exposure|outcome|latent|unobserved|adjusted|selected|pos|label|color)\b[^|[{\]]*)?\]/i;
// A line that goes on with the query before it. Any other ends a query that was left open.
const GOES_ON_AFTER = /^(?:[,|([{+=-]|->|via|along|from|to)$/;
const GOES_ON = /^\s*(?:[,|)\]}+#-]|(?:via|along|from|to)\s|$)/i;

export const startState = (): State => ({ scopes: [], last: START, opens: null, options: false, sources: false });

const inQuery = (scope?: Scope) => scope === 'query' || scope === 'effect' || scope === 'question';

/** Takes one token from the line. */
export function readToken(stream: StringStream, state: State): Kind | null {
  if (stream.sol()) {
    startLine(stream.string, state);
    if (state.last === START && stream.match(/^\s*%%?(?:identify|graph)(?!\S)/)) {
      state.options = true;
      return 'magic';
    }
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/) || (state.scopes[0] === 'group' && stream.match(DOT_COMMENT))) return 'comment';
  if (state.options && /\s/.test(stream.string.charAt(stream.pos - 1)) && stream.match(OPTION)) {
    state.opens = null;
    if (stream.match(/^\s*=?\s*[^\s#–—-]\S*/, false)) state.last = '--';
    return 'option';
  }
  if (state.last === '--') {
    if (!stream.eat('=') && stream.match(/^\S+/)) state.last = START;
    return null;
  }
  const { last, opens } = state;
  state.opens = null;
  state.last = '->';
  if (stream.match(BIDIRECTED)) return 'bidirected';
  if (stream.match(ARROW)) return 'arrow';
  state.last = NAME;
  if (stream.string[stream.pos - 1] === '}' && stream.match(/^'+/)) return null;
  const valued = last === '=' || last === 'from' || last === 'to';
  if (stream.match(QUOTED)) return valued ? 'value' : 'quoted';
  if (valued && stream.match(/^[-−+](?=\.?\d)/)) {
    stream.match(WORD);
    return 'value';
  }
  if (!stream.match(WORD)) return readSign(stream, state, last, opens);
  if (valued) return stream.match(/^\s*\[|^(?=\{)/, false) ? null : 'value'; // in M=M[X=0], M is a variable
  return readWord(stream, state, last);
}

function startLine(line: string, state: State): void {
  state.options = false;
  if (state.last === '--') state.last = START;
  if (GOES_ON_AFTER.test(state.last) && state.last !== '{') return;
  if (!GOES_ON.test(line)) while (inQuery(state.scopes.at(-1))) state.scopes.pop();
  if (!inQuery(state.scopes.at(-1))) Object.assign(state, { last: START, opens: null, sources: false });
}

function readSign(stream: StringStream, state: State, last: string, opens: Scope | null): null {
  const sign = (state.last = stream.next() ?? '');
  const { scopes } = state;
  if (last === 'available' && ':='.includes(sign)) state.last = ',';
  else if (sign === ';') state.sources = false;
  else if ('([{'.includes(sign) && scopes.length < DEEPEST) {
    const query = sign === '(' || inQuery(scopes.at(-1));
    scopes.push(opens ?? (query ? 'query' : sign === '[' ? 'attributes' : 'group'));
  } else if (')]}'.includes(sign)) {
    const subscript = scopes.pop() === 'query' && sign === '}';
    if (subscript) state.opens = 'query';
  }
  return null;
}

function readWord(stream: StringStream, state: State, last: string): Kind | null {
  const word = stream.current();
  const before = (pattern: RegExp) => Boolean(stream.match(pattern, false));
  const keyword = (): Kind => {
    state.last = word.toLowerCase();
    return 'keyword';
  };
  const scope = state.scopes.at(-1);
  if (scope === 'attributes') return ATTRIBUTE.test(word) ? 'option' : null;
  if (DO.test(word) && before(PARENTHESIS)) return keyword();
  if (scope === 'effect' && CLAUSE.test(word)) {
    const clause = last === NAME || last === ']' || last === '}' || (last === ',' && before(NAME_OR_VALUE));
    return clause && !before(/^\s*from\s/i) ? keyword() : null;
  }
  if (EFFECT.test(word) && before(PARENTHESIS)) {
    state.opens = 'effect';
    return 'quantity';
  }
  if (scope === 'question' && RESTRICTION.test(word) && before(OPERAND)) return keyword();
  const factor = /^q$/i.test(word) && before(/^\s*\[/) && !before(MARKS);
  if (!scope && last === START && (factor || (QUESTION.test(word) && before(PARENTHESIS)))) {
    state.opens = 'question';
    return 'quantity';
  }
  const quantity = QUANTITY.exec(word)?.[0];
  if (quantity) {
    const mean = EXPECTATION.test(word) && !scope && last !== '->' && before(/^\s*\[/) && !before(MARKS);
    if (mean || before(PARENTHESIS) || (word.endsWith('_') && before(/^\{[^()]*\}\s*[([]/))) {
      state.opens = 'query';
      return 'quantity';
    }
  }
  if (inQuery(scope)) return null;
  if (state.sources) return OBSERVATIONS.test(word) ? keyword() : null;
  if (last !== START && last !== '{') return null;
  if (/^latent$/i.test(word) && before(OPERAND) && last === START) return keyword();
  if (/^(?:dag|digraph)$/i.test(word) && !scope && before(WRAPPED)) return keyword();
  state.sources = /^available$/i.test(word) && last === START && before(SOURCE);
  return state.sources ? keyword() : null;
}
