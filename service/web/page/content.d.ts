/** What an element may be given as its content. */
type Content = Node | string | false | null | undefined | Content[];
