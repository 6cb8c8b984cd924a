/** The view data, and its validation. Saved notebooks come from anywhere, so nothing is drawn unchecked. */
import * as v from 'valibot';

const VERSION = 1;

const coordinate = v.pipe(v.number(), v.minValue(-1e8), v.maxValue(1e8));
const length = v.pipe(coordinate, v.minValue(1));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const flag = v.optional(v.boolean());
const phrases = v.array(v.union([v.string(), v.object({ tex: v.string(), set: v.optional(v.number()) })]));

function index(size: number, list: string) {
  return v.pipe(
    v.number(),
    v.check(i => Number.isInteger(i) && i >= 0 && i < size, `not one of the ${size} ${list}`),
  );
}

const node = v.object({
  name: v.string(),
  x: coordinate,
  y: coordinate,
  w: length,
  h: length,
  lines: v.optional(v.array(v.string())),
  tex: v.optional(v.string()),
  latent: flag,
  role: v.optional(v.picklist(['treatment', 'outcome', 'evidence'])),
});
const world = v.object({ top: coordinate, w: length, h: length, gutter: length, settings: v.array(v.string()) });
const list = v.array(v.unknown());
const withNodes = v.object({ nodes: list, edges: list });

const drawing = v.lazy(input => {
  const end = index(v.is(withNodes, input) ? input.nodes.length : 0, 'nodes');
  const edge = v.object({ from: end, to: end, bidirected: flag, bend: v.optional(coordinate), dropped: flag });
  return v.object({ nodes: v.array(node), edges: v.array(edge), worlds: v.optional(v.array(world)) });
});

const texts = v.array(v.string());
const place = v.pipe(v.number(), v.minValue(-0.01), v.maxValue(1.01)); // along a plot's axis
const table = v.object({ title: v.string(), header: texts, rows: v.array(texts) });
const plot = v.object({
  title: v.string(),
  intervals: v.array(
    v.object({ label: v.string(), values: texts, caption: v.string(), at: v.tupleWithRest([place, place], place) }),
  ),
  span: v.nullable(texts),
  reference: v.nullable(v.tuple([v.number(), place])),
  ticks: v.array(v.object({ label: v.string(), at: place })),
});
const blocks = v.array(v.union([v.string(), table, plot]));
const report = v.object({ heading: v.string(), lead: v.string(), blocks });

function finding(size: number) {
  const member = index(size, 'nodes');
  const preview = v.object({
    kind: v.string(),
    description: v.string(),
    cost: v.string(),
    equation: v.string(),
    remarks: texts,
    measured: v.array(member),
    experiments: v.array(v.array(member)),
    dropped: v.array(v.object({ from: member, to: member, bidirected: flag })),
  });
  return v.object({ report, signed: v.optional(report), previews: v.array(preview) });
}

/** The lists whose lengths the indices must stay below. */
const outline = v.object({
  graph: withNodes,
  answer: v.optional(
    v.object({ steps: list, rules: list, ancestries: v.optional(v.array(withNodes)), tone: v.optional(v.unknown()) }),
  ),
});

function schema({ graph, answer: lists }: v.InferOutput<typeof outline>) {
  const ancestries = lists?.ancestries ?? [];
  const stepOn = (drawn: typeof graph) => {
    const member = index(drawn.nodes.length, 'nodes');
    const nodes = v.array(member);
    return v.object({
      rule: index(lists?.rules.length ?? 0, 'rules'),
      sentence: phrases,
      equation: v.optional(v.string()),
      ancestry: v.optional(index(ancestries.length, 'ancestries')),
      sets: v.array(v.object({ label: v.string(), name: v.optional(v.string()), nodes })),
      within: v.optional(nodes),
      cutInto: v.optional(nodes),
      cutOutOf: v.optional(nodes),
      clash: v.optional(v.array(v.object({ node: member, tex: v.string() }))),
      path: v.optional(v.array(index(drawn.edges.length, 'edges'))),
      links: v.optional(v.array(v.object({ from: member, to: member, bend: coordinate }))), // pairs with no edge
      fails: flag,
      routine: flag,
    });
  };
  // A step's nodes are those of its ancestry, if it has one.
  const [onGraph, onAncestry] = [stepOn(graph), ancestries.map(stepOn)];
  const withAncestry = v.object({ ancestry: v.number() });
  const step = v.lazy(input => (v.is(withAncestry, input) ? onAncestry[input.ancestry] : undefined) ?? onGraph);
  const answer = v.object({
    // A question about the diagram has a tone, and words its own verdict.
    tone: v.optional(v.picklist(['yes', 'no', 'plain'])),
    verdict: lists?.tone ? v.string() : v.picklist(['identifiable', 'not identifiable', 'no formula found']),
    equation: v.optional(v.string()),
    blocks: v.optional(blocks),
    reading: v.string(),
    remarks: v.array(v.string()),
    obstacle: v.optional(v.string()),
    ancestries: v.optional(v.array(drawing)),
    steps: v.array(step),
    // Steps that a long derivation leaves out, and how many of them would have had a number.
    gap: v.optional(v.object({ before: index(lists?.steps.length ?? 0, 'steps'), numbered: count, note: v.string() })),
    opening: v.optional(index(lists?.steps.length ?? 0, 'steps')),
    rules: v.array(v.object({ id: v.string(), title: v.string(), citation: v.string(), statement: phrases })),
  });
  return v.object({
    version: v.number(),
    graph: drawing,
    answer: v.optional(answer),
    problem: v.optional(v.string()), // only the kernel reads it
    cell: v.optional(v.object({ source: v.string(), output: count, derived: flag })),
    findings: v.optional(v.record(v.string(), finding(graph.nodes.length))),
  });
}

export type ViewData = v.InferOutput<ReturnType<typeof schema>>;
/** The text of the cell that made an output, and which of its outputs this is. */
export type CellData = NonNullable<ViewData['cell']>;
export type Drawing = ViewData['graph'];
export type GraphNode = Drawing['nodes'][number];
export type GraphEdge = Drawing['edges'][number];
export type World = v.InferOutput<typeof world>;
export type Answer = NonNullable<ViewData['answer']>;
export type Step = Answer['steps'][number];
export type Rule = Answer['rules'][number];
export type Phrase = Step['sentence'][number];
/** What a step, or a remedy, marks on a drawing. */
export type Marks = Omit<Step, 'rule' | 'sentence'>;
export type Findings = NonNullable<ViewData['findings']>;
export type Finding = Findings[string];
export type Preview = Finding['previews'][number];
export type Report = v.InferOutput<typeof report>;
export type Table = v.InferOutput<typeof table>;
export type Plot = v.InferOutput<typeof plot>;
export type Frames = ReturnType<typeof readFrames>;

export class DataError extends Error {}

/** A checked copy of the data, which the view is free to change. */
export function readViewData(data: unknown): ViewData {
  const { version } = parse(v.object({ version: v.number() }), data);
  if (version !== VERSION) {
    throw new DataError(`it was saved in format ${version}, and this causalwidgets reads format ${VERSION}`);
  }
  return parse(schema(parse(outline, data)), data);
}

export function readReply(data: unknown) {
  return parse(v.object({ error: v.optional(v.string()), bundle: v.optional(v.record(v.string(), v.unknown())) }), data);
}

export function readEdited(data: unknown) {
  const edited = v.object({ source: v.string(), bundles: v.array(v.record(v.string(), v.unknown())) });
  return parse(v.union([v.object({ error: v.string(), cycle: v.optional(texts) }), edited]), data);
}

export function readFrames(data: unknown) {
  const frame = v.object({ name: v.string(), rows: count, counts: texts });
  return parse(v.object({ sources: texts, frames: v.array(frame) }), data);
}

function parse<Schema extends v.GenericSchema>(shape: Schema, data: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(shape, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const fault = issue.input === undefined ? 'missing' : issue.message.slice(0, 160);
  throw new DataError(`its data is damaged at ${v.getDotPath(issue) ?? 'the top level'} (${fault})`);
}

/** A finding's report as the card prints it, with true minus signs and arrows. */
export const printed = (finding: Finding): Report => finding.signed ?? finding.report;

/** The item at an index that validation has vouched for. */
export function at<Item>(items: readonly Item[], index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError(`No item ${index} among ${items.length}`);
  return item;
}
