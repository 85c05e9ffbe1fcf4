// The body of a function: the words of headings, clocks and controls that are cut off, run off the
// screen or are broken in the middle.

const WHOLE = "h1, h2, .heading p, .clock, .tile, .tabs a, .button, .choice span, .item strong, .times td";
const faults = [];
for (const element of document.querySelectorAll(WHOLE)) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (element.checkVisibility() && texts.nextNode()) {
    const text = texts.currentNode;
    // A player's name may be cut short, and a very long word may be broken.
    if (text.parentElement.closest("bdi")) continue;
    for (const { 0: word, index } of text.data.matchAll(/(?<![^\s-])[^\s-]{1,12}(?![^\s-])/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const [part, ...more] = range.getClientRects();
      const box = element.getBoundingClientRect();
      const right = Math.min(box.right, 360);
      const isOut = part && (part.right > right + 1 || part.left < box.left - 1 || part.bottom > box.bottom + part.height / 4);
      if (isOut || more.some((it) => it.top !== part.top)) faults.push(word);
    }
  }
}
if (document.documentElement.scrollWidth > 360) faults.push("the page is too wide");
return faults;
