/** Puts the cell language in place of Python, for a whole cell or for one `%identify` line. */
import { highlightingFor, StreamLanguage, StringStream } from '@codemirror/language';
import { Compartment, EditorState, type Extension, type Line, Prec, type Range } from '@codemirror/state';
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { type Tag, tags } from '@lezer/highlight';

import { type Kind, readToken, startState, type State } from './tokens';

const CELL_MAGIC = /^\s*%%(?:identify|graph)(?!\S)/;
const LINE_MAGIC = /^\s*(?:[\p{L}\p{N}_.]+\s*=\s*)?(?=%identify(?!\S))/u;
const HEAD = 1000; // characters in which a cell's magic is looked for
const LONGEST_LINE = 10_000; // characters of a line that are highlighted
const LINES_ABOVE = 100; // read before the first visible line, to find the brackets that are open there

/** Tags that every editor theme has a style for. */
const TAGS: Record<Kind, Tag[]> = {
  magic: [tags.meta],
  option: [tags.attributeName],
  keyword: [tags.keyword],
  quantity: [tags.function(tags.definition(tags.variableName))],
  arrow: [tags.operator],
  bidirected: [tags.special(tags.string), tags.strong],
  value: [tags.number],
  quoted: [tags.string],
  comment: [tags.comment],
};

/** Python's styles stay on a line magic, so this mark undoes them and the tokens' marks go inside it. */
const plain = Decoration.mark({
  attributes: { style: 'color: var(--jp-content-font-color1); font-weight: normal; font-style: normal' },
});

function* markTokens(state: EditorState, from: number, text: string, reading: State): Iterable<Range<Decoration>> {
  const stream = new StringStream(text.slice(0, LONGEST_LINE), state.tabSize, 2);
  for (; !stream.eol(); stream.start = stream.pos) {
    const kind = readToken(stream, reading);
    const style = kind && TAGS[kind].map(tag => highlightingFor(state, [tag])).join(' ');
    if (style) yield Decoration.mark({ class: style }).range(from + stream.start, from + stream.pos);
  }
}

function* visibleLines({ state: { doc }, viewport }: EditorView, above = 0): Iterable<Line> {
  const last = doc.lineAt(viewport.to).number;
  for (let at = Math.max(1, doc.lineAt(viewport.from).number - above); at <= last; at++) yield doc.line(at);
}

function* markCell(view: EditorView): Iterable<Range<Decoration>> {
  const reading = startState();
  for (const line of visibleLines(view, LINES_ABOVE)) yield* markTokens(view.state, line.from, line.text, reading);
}

function* markLineMagics(view: EditorView): Iterable<Range<Decoration>> {
  for (const line of visibleLines(view)) {
    const start = LINE_MAGIC.exec(line.text)?.[0].length;
    if (start === undefined) continue;
    yield plain.range(line.from + start, line.to);
    yield* markTokens(view.state, line.from + start, line.text.slice(start), startState());
  }
}

function marking(mark: (view: EditorView) => Iterable<Range<Decoration>>): Extension {
  const marksOf = (view: EditorView) => Decoration.set([...mark(view)], true);
  return ViewPlugin.define(
    view => ({
      marks: marksOf(view),
      update(update: ViewUpdate) {
        const restyled = update.transactions.some(transaction => transaction.reconfigured);
        if (update.docChanged || update.viewportChanged || restyled) this.marks = marksOf(update.view);
      },
    }),
    { decorations: plugin => plugin.marks },
  );
}

const wholeCell = Prec.highest([
  // A language with no tokens, or JupyterLab would add them all to the kernel's completions.
  StreamLanguage.define({
    name: 'causalwidgets',
    token: stream => {
      stream.skipToEnd();
      return null;
    },
    languageData: { commentTokens: { line: '#' }, closeBrackets: { brackets: ['(', '[', '{', '"'] } },
  }),
  marking(markCell),
]);

const lineMagics = Prec.highest([
  marking(markLineMagics),
  // Typed before JupyterLab's handler can close it, since a prime has no partner.
  EditorView.inputHandler.of((view, from, _to, text) => {
    if (text !== "'" || !LINE_MAGIC.test(view.state.doc.lineAt(from).text)) return false;
    view.dispatch(view.state.replaceSelection(text), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  }),
]);

const slot = new Compartment();
const choose = (head: string): Extension => (CELL_MAGIC.test(head) ? wholeCell : lineMagics);

/** The extension for an editor that starts with this text. It follows the first line as that changes. */
export function highlightMagics(source: string): Extension {
  return [
    slot.of(choose(source.slice(0, HEAD))),
    EditorState.transactionExtender.of(({ startState: before, newDoc }) => {
      const wanted = choose(newDoc.sliceString(0, HEAD));
      return wanted === slot.get(before) ? null : { effects: slot.reconfigure(wanted) };
    }),
  ];
}
