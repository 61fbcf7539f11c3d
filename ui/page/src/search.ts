const numbers = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

// Without case, accents or punctuation, and with small numbers spelt out.
function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}|['’]/gu, "");
  const words = plain.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
  return words.map((word) => numbers[Number(word)] ?? word);
}

/** How well a game fits what was typed: 2 by its names, 1 by what is said of it, and 0 not at all. */
export function fitOf(typed: string, names: string, about: string): number {
  const wanted = wordsOf(typed);
  const name = wordsOf(names).join("");
  if (wanted.every((word) => name.includes(word))) return 2;
  const said = wordsOf(about);
  return wanted.every((word) => name.includes(word) || said.some((one) => one.startsWith(word))) ? 1 : 0;
}
