// The requests of probtree/browser/requests.py, with their replies.

export type Options = Record<string, string>;
export type Work = { text: string; options: Options };
/** One that `isFinal` ended the worker, so there is no point in asking more of the same. */
export type Problem = {
  message: string;
  hint?: string | null;
  line?: number;
  column?: number;
  isFinal?: true;
};
export type Piece = { text: string; styles: string } | Stack;
type Stack = { top: Piece[]; bottom: Piece[]; kind: "binomial" | "" };
export type Working = Piece[][][];
export type Picture = { svg: string; width: number; height: number; paper: string | null };
export type Rectangle = { left: number; top: number; width: number; height: number };
export type Spot = Rectangle & { text: string } & (
    | { kind: "title" }
    | { kind: "label"; step: number[]; outcome: string | null }
    | { kind: "fork"; field: "label" | "number"; path: string[]; step: number[]; outcome: string }
  );
export type Drawing = { frames: Picture[]; spots: Spot[] };
export type Control = { name: string; choices: string[] | null; default: unknown };
export type Slider = { name: string; value: string; stops: string[]; option?: string };
export type Word = { label: string; apply?: string; info?: string; detail?: string };
export type Description = {
  title: string;
  typedTitle: string;
  lastStage: string;
  hasVariants: boolean;
  queries: string[];
  names: Word[];
  sliders: Slider[];
  presets: { name: string; options: Options }[];
};
export type Answer = { text: Piece[]; query: Piece[]; answer: Piece[]; working: Working };
export type Row = { outcome: string | null; label: string; number: string };
export type ForkForm = { title: string; heading: string; rows: Row[] };
export type Edit = { text: string; stale: string[]; lostQuestions?: number };

export type Box = Rectangle & { id: string; name: Piece[]; label: string };
export type Task = {
  id: string;
  number: string;
  lead: Piece[][];
  letter: string;
  paragraphs: Piece[][];
  isMarked: boolean;
  hasSolution: boolean;
};
export type Given = { heading: Piece[]; lines: Piece[][]; table: Piece[][][] };
export type TreeToFill = { picture: Picture; boxes: Box[]; listed: { id: string; name: Piece[] }[] };
export type Exercise = {
  language: string;
  words: Record<string, string>;
  title: Piece[];
  paragraphs: Piece[][];
  givens: Given[];
  prompt: Piece[];
  figure: TreeToFill | null;
  tasks: Task[];
  hasVariants: boolean;
};
export type Verdict = { verdict: string; word: string; feedback: Piece[] };

export type Requests = {
  controls(values: object): Control[];
  complete(values: { before: string }): { options: Word[]; takesNames: boolean };
  draw(values: { work: Work }): Drawing;
  describe(values: { work: Work }): Description;
  answer(values: { work: Work; query?: string }): Answer[];
  download(values: { work: Work; format: string }): string;
  forkForm(values: { work: Work; path: string[] }): ForkForm;
  changeFork(values: { work: Work; path: string[]; rows: Row[] }): Edit;
  changeLabel(values: { work: Work; step: number[]; outcome: string | null; text: string }): Edit;
  changeTitle(values: { work: Work; text: string }): Edit;
  changeConstant(values: { work: Work; name: string; text: string }): Edit;
  addStage(values: { work: Work; name: string; outcomes: string[]; depends: boolean }): Edit;
  removeStage(values: { work: Work }): Edit;
  exercise(values: { work: Work; narrow: boolean }): Exercise;
  check(values: { work: Work; id: string; answer: string }): Verdict;
  solution(values: { work: Work; id: string }): Working;
  filledFigure(values: { work: Work }): Picture;
};

export type Reply<Value> =
  { value: Value; problems?: undefined } | { value?: undefined; problems: Problem[] };
