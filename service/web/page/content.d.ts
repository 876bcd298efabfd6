/** An attribute such as `onclick` has a function. `key` is no attribute, but tells siblings apart. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: any) => unknown)>;

/** An element as it should be. */
type Sketch = {tag: string, attributes: Attributes, content: Content[]};

/** What an element may be given as its content. */
type Content = Sketch | Node | string | false | null | undefined | Content[];

/** The part of an address after "#". An undefined value is left out. */
type Place = Record<string, string | number | undefined>;

type View = import('./view.js').View;
