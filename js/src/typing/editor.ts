/** Puts the cell language in place of Python, for a whole cell or for one `%identify` line. */
import { highlightingFor, StreamLanguage, StringStream } from '@codemirror/language';
import { Compartment, EditorState, type Extension, Prec, type Range } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';

import { type Kind, readToken, startState } from './tokens';

const CELL_MAGIC = /^\s*%%(?:identify|graph)(?!\S)/;
const LINE_MAGIC = /^\s*(?:[\p{L}\p{N}_.]+\s*=\s*)?(?=%identify(?!\S))/u;
const HEAD = 1000; // characters in which a cell's magic is looked for
const LONGEST_LINE = 10_000; // characters highlighted, as CodeMirror does in a cell

/** Tags that every editor theme has a style for. */
const TAGS = {
  magic: tags.meta,
  option: tags.attributeName,
  keyword: tags.keyword,
  quantity: tags.function(tags.definition(tags.variableName)),
  arrow: tags.operator,
  bidirected: tags.special(tags.string),
  value: tags.number,
  quoted: tags.string,
  comment: tags.comment,
} satisfies Record<Kind, unknown>;

const language = Prec.highest(
  StreamLanguage.define({
    name: 'causalwidgets',
    startState,
    token: (stream, state) => {
      const kind = readToken(stream, state);
      return kind && `cw-${kind}`; // CodeMirror has meanings of its own for some of the bare names
    },
    tokenTable: Object.fromEntries(Object.entries(TAGS).map(([kind, tag]) => [`cw-${kind}`, tag])),
    languageData: { commentTokens: { line: '#' }, closeBrackets: { brackets: ['(', '[', '{', '"'] } },
  }),
);

/** Python's styles stay on a magic's line, so this mark undoes them and the tokens' marks go inside it. */
const plain = Decoration.mark({
  attributes: { style: 'color: var(--jp-content-font-color1); font-weight: normal; font-style: normal' },
});

function markLines({ state, viewport }: EditorView): DecorationSet {
  const marks: Range<Decoration>[] = [];
  for (let at = viewport.from; at < viewport.to; ) {
    const line = state.doc.lineAt(at);
    at = line.to + 1;
    const start = LINE_MAGIC.exec(line.text)?.[0].length;
    if (start === undefined) continue;
    const from = line.from + start;
    marks.push(plain.range(from, line.to));
    const stream = new StringStream(line.text.slice(start, LONGEST_LINE), state.tabSize, 2);
    for (const reading = startState(); !stream.eol(); stream.start = stream.pos) {
      const kind = readToken(stream, reading);
      const style = kind && highlightingFor(state, [TAGS[kind]]);
      if (style) marks.push(Decoration.mark({ class: style }).range(from + stream.start, from + stream.pos));
    }
  }
  return Decoration.set(marks, true);
}

const lines = Prec.highest([
  ViewPlugin.define(
    view => ({
      marks: markLines(view),
      update(update: ViewUpdate) {
        const restyled = update.transactions.some(transaction => transaction.reconfigured);
        if (update.docChanged || update.viewportChanged || restyled) this.marks = markLines(update.view);
      },
    }),
    { decorations: plugin => plugin.marks },
  ),
  // Typed before JupyterLab's handler can close it, since a prime has no partner.
  EditorView.inputHandler.of((view, from, _to, text) => {
    if (text !== "'" || !LINE_MAGIC.test(view.state.doc.lineAt(from).text)) return false;
    view.dispatch(view.state.replaceSelection(text), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  }),
]);

const slot = new Compartment();
const choose = (head: string): Extension => (CELL_MAGIC.test(head) ? language : lines);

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
