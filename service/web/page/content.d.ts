/** An attribute such as `onclick` has a function. `key` is no attribute, but tells siblings apart. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: any) => unknown)>;

/** An element as it should be. */
type Sketch = {tag: string, attributes: Attributes, content: Content[]};

/** What an element may be given as its content. */
type Content = Sketch | Node | string | false | null | undefined | Content[];

/** The part of an address after "#". An undefined value is left out. */
type Place = Record<string, string | number | undefined>;

type View = import('./view.js').View;

/** A source file, and the line of it to mark. */
interface Code {
  file: string;
  text: string;
  line: number;
}

interface ReplayOptions {
  forStudent?: boolean;
  withMistake?: boolean;
  /** The keys work anywhere on the page, and not only while the focus is in the replay. */
  ownsKeys?: boolean;
  /** Another replay on the page has its place in the address. */
  isLater?: boolean;
  /** What comes above the boards, and what beside them. */
  notes?: Content;
  code?: Code;
}
