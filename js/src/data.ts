/** The view data, and its validation. Saved notebooks come from anywhere, so nothing is drawn unchecked. */
import * as v from 'valibot';

const VERSION = 1;

const coordinate = v.pipe(v.number(), v.minValue(-1e8), v.maxValue(1e8));
const length = v.pipe(coordinate, v.minValue(1));
const flag = v.optional(v.boolean());
const phrases = v.array(v.union([v.string(), v.object({ tex: v.string(), set: v.optional(v.number()) })]));

/** The schema of data with so many nodes, steps and rules, which is what its indices must stay below. */
function schema(count: { nodes: number; steps: number; rules: number }) {
  const index = (list: keyof typeof count) =>
    v.pipe(
      v.number(),
      v.check(i => Number.isInteger(i) && i >= 0 && i < count[list], `not one of the ${count[list]} ${list}`),
    );
  const nodes = v.array(index('nodes'));
  const node = v.object({
    name: v.string(),
    x: coordinate,
    y: coordinate,
    w: length,
    h: length,
    lines: v.optional(v.array(v.string())),
    latent: flag,
    role: v.optional(v.picklist(['treatment', 'outcome', 'evidence'])),
  });
  const edge = v.object({ from: index('nodes'), to: index('nodes'), bidirected: flag, bend: v.optional(coordinate) });
  const step = v.object({
    rule: index('rules'),
    sentence: phrases,
    equation: v.optional(v.string()),
    sets: v.array(v.object({ label: v.string(), nodes })),
    within: v.optional(nodes),
    cutInto: v.optional(nodes),
    cutOutOf: v.optional(nodes),
    routine: flag,
  });
  const answer = v.object({
    verdict: v.picklist(['identifiable', 'not identifiable', 'no formula found']),
    equation: v.string(),
    reading: v.string(),
    remarks: v.array(v.string()),
    steps: v.array(step),
    opening: v.optional(index('steps')),
    rules: v.array(v.object({ id: v.string(), title: v.string(), citation: v.string(), statement: phrases })),
  });
  return v.object({ graph: v.object({ nodes: v.array(node), edges: v.array(edge) }), answer: v.optional(answer) });
}

export type ViewData = v.InferOutput<ReturnType<typeof schema>>;
export type Drawing = ViewData['graph'];
export type GraphNode = Drawing['nodes'][number];
export type GraphEdge = Drawing['edges'][number];
export type Answer = NonNullable<ViewData['answer']>;
export type Step = Answer['steps'][number];
export type Rule = Answer['rules'][number];
export type Phrase = Step['sentence'][number];

export class DataError extends Error {}

const list = v.array(v.unknown());
const outline = v.object({
  graph: v.object({ nodes: list }),
  answer: v.optional(v.object({ steps: list, rules: list })),
});

/** A checked copy of the data, which the view is free to change. */
export function readViewData(data: unknown): ViewData {
  const { version } = parse(v.object({ version: v.number() }), data);
  if (version !== VERSION) {
    throw new DataError(`it was saved in format ${version}, and this causalwidgets reads format ${VERSION}`);
  }
  const { graph, answer } = parse(outline, data);
  const count = { nodes: graph.nodes.length, steps: answer?.steps.length ?? 0, rules: answer?.rules.length ?? 0 };
  return parse(schema(count), data);
}

function parse<Schema extends v.GenericSchema>(shape: Schema, data: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(shape, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const fault = issue.input === undefined ? 'missing' : issue.message.slice(0, 160);
  throw new DataError(`its data is damaged at ${v.getDotPath(issue) ?? 'the top level'} (${fault})`);
}

/** The item at an index that validation has vouched for. */
export function at<Item>(items: readonly Item[], index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError(`No item ${index} among ${items.length}`);
  return item;
}
