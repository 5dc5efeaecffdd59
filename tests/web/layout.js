// What a player would find wrong with the page as it is now drawn: a list of complaints.
async ({ moves, cards, scrolls }) => {
  const settle = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await settle();
  const faults = [];
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const within = (a, b) => a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const letters = (element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getBoundingClientRect();
  };
  const isReached = (element) => {
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = box(element);
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const [board, log] = all("#board, #log");

  for (const element of all("body, #bar, #board, #dock, #offer, #rivals"))
    if (element.scrollWidth > element.clientWidth + 1) faults.push(`${element.id || "the page"} is too wide`);
  if (!scrolls && all("#offer[hidden]").length && board.scrollHeight > board.clientHeight + 1)
    faults.push(`the table is ${board.scrollHeight - board.clientHeight} px too tall`);

  const drawn = all("main .card, #dock .card");
  for (const [name, text] of cards)
    if (!drawn.some((card) => card.querySelector(".title").textContent === name && card.textContent.includes(text)))
      faults.push(`${name} is not drawn with its text`);
  for (const card of drawn)
    for (const part of all(".title, .text", card)) {
      const size = parseFloat(getComputedStyle(part).fontSize) * part.currentCSSZoom;
      const whole = within(letters(part), box(card)) && part.scrollHeight <= part.clientHeight + 1;
      if (!whole || !box(part).height) faults.push(`cut: ${part.textContent}`);
      if (size < 10.5) faults.push(`${size} px: ${part.textContent}`);
    }

  for (const title of all(".index ~ .title"))
    for (const word of title.firstChild.data.matchAll(/\p{L}+/gu)) {
      const range = new Range();
      range.setStart(title.firstChild, word.index);
      range.setEnd(title.firstChild, word.index + word[0].length);
      if (range.getClientRects().length > 1) faults.push(`broken: ${word[0]}`);
    }

  const names = all(".spot .name");
  for (const name of names) {
    if (!within(box(name), box(name.closest(".map")))) faults.push(`${name.textContent} is off the map`);
    for (const other of [...all(".map .token, .nook"), ...names])
      if (other !== name && meet(box(name), box(other))) faults.push(`${other.textContent} hides ${name.textContent}`);
  }

  for (const nook of all(".nook .stats > *"))
    for (const space of all(".map .space"))
      if (meet(box(nook), box(space))) faults.push(`${nook.textContent} covers ${space.ariaLabel}`);

  const opens = !log.offsetParent;
  if (opens) (all("[name=side]")[0].click(), await settle());
  if (log.lastChild && box(log.lastChild).bottom > box(log).bottom + 1) faults.push("the log has not followed play");
  if (log.clientHeight < 80) faults.push("the log has no room");
  if (opens) all("#tabs [aria-label=Close]")[0].click();

  for (const element of all(".legal:is(.card, .face, .square)"))
    if (!isReached(element)) faults.push(`cannot click ${element.textContent}`);
  for (let folded; (folded = all(".unfold")[0]); folded.click())
    if (!isReached(folded)) faults.push(`cannot unfold ${folded.textContent}`);
  for (const move of moves) {
    const control = all("[data-move]").find((element) => element.dataset.move === move);
    if (!control || !isReached(control)) faults.push(`cannot reach ${move}`);
  }
  return faults;
};
