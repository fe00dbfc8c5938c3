const FORMS = [
  // In a table, a backslash stands before the bar.
  /\[\[([^[\]|#\n]{0,299}[^[\]|#\n\\])/g,
  // Where a link or its definition leads. Unlike the parser, this allows spaces and a size.
  /\][(:]\s{0,20}<?(?!\s|https?:)((?:[^()<>"?#\n]|\([^()\n]{0,50}\)){1,300}\.\w+)/g,
  /(?:href|src|poster) ?= ?(?:["']([^"'<>?#\r\n]{1,1000})|([^\s"'<>?#]{1,1000}))/gi,
  // The same, for names with a `#`, a bracket or a quote in them.
  /!\[(?:\[([^\]|#\n]{1,300})|[^\]\n]{0,300}\]\(<?([^)?\n]{1,300}\.\w+)[)? ])/g,
  /(?:href|src)=["']([^"'<>\r\n]{1,1000})/g,
  /(file:\/\/[^\s"'<>?#]{1,1000}\.\w+)/g,
  /obsidian:\/\/\S{0,200}?[?&](?:file|path)=([^\s&)>#]{1,1000})/g,
];

/** All that looks like the path of a file, wherever it stands, even in code. */
export function writtenPaths(text: string): string[] {
  return FORMS.flatMap((form) =>
    Array.from(text.matchAll(form), ([, first, second]) => first ?? second ?? ''),
  );
}
