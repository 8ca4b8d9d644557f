// Part 2: the calls of plain recursion. Only the rows that are unfolded are ever made.
(() => {
  const MOST_ROWS = 600;
  const [ROW, INDENT] = [matchMedia("(pointer: coarse), (max-width: 38rem)").matches ? 46 : 32, 22];
  let root, counts;

  const isBase = range => !range || range[0] === range[1];
  const hasMemo = () => byId("memo").checked;
  const isLookedUp = call => hasMemo() && call.isRepeat;
  const sidesOf = call => cellOf(call.range).options.flatMap(option => option.sides);

  /** The calls that it makes, less those on one number or none, which return 0 at once. */
  function callsOf(call) {
    call.calls ??= sidesOf(call)
      .filter(range => !isBase(range))
      .map(range => ({ range, isRepeat: call.isRepeat || counts.firstCallers[range.join()] !== call.range.join() }));
    return call.calls;
  }

  /** With a memo, a first call makes one call for each side, and only its first calls make more. */
  function memoizedBelow(call) {
    const firsts = callsOf(call).filter(each => !each.isRepeat);
    return firsts.reduce((sum, each) => sum + memoizedBelow(each), sidesOf(call).length);
  }

  function rowsOf(call, depth = 0) {
    if (!call.isOpen || isLookedUp(call) || isBase(call.range)) return [{ call, depth }];
    const below = callsOf(call).flatMap(each => rowsOf(each, depth + 1));
    return [{ call, depth }, ...below, { bases: sidesOf(call).filter(isBase).length, depth: depth + 1 }];
  }

  const opens = call => call && !isLookedUp(call) && !isBase(call.range);

  function open(calls) {
    let room = MOST_ROWS - rowsOf(root).length;
    if (calls.length === 1) room = Infinity; // one range adds few rows, so it always opens
    for (const call of calls) call.isOpen = (room -= callsOf(call).length + 1) >= 0;
    return room < 0;
  }

  function drawCall(call, x, y, index) {
    const name = rangeName(call.range);
    const width = 34 + 8 * name.length;
    const count = hasMemo() ? 1 + memoizedBelow(call) : game.recursion[call.range[1] - call.range[0]].plain;
    const work = isLookedUp(call) ? "looked up" : `${commas(count)} ${count === 1 ? "call" : "calls"}`;
    const text = call.isRepeat ? `repeat: ${work}` : work;
    const row = make(
      "g",
      { class: call.isRepeat ? "repeat" : "first" },
      make("rect", { x, y: y + 3 - ROW / 2, width, height: ROW - 6, rx: 5 }),
      make("text", { x: x + 7, y: y + 5 }, `${opens(call) ? (call.isOpen ? "▾" : "▸") : "•"} ${name}`),
      make("text", { x: x + width + 8, y: y + 5 }, text),
    );
    if (!opens(call)) return row;
    const toggle = () => {
      const isFull = call.isOpen ? (call.isOpen = false) : open([call]);
      show(isFull);
      byId(`call-${index}`).focus();
    };
    const attributes = { id: `call-${index}`, role: "button", tabindex: index ? -1 : 0, "aria-expanded": Boolean(call.isOpen) };
    for (const [key, value] of Object.entries(attributes)) row.setAttribute(key, value);
    row.addEventListener("click", toggle);
    row.addEventListener("keydown", event => {
      const rows = [...byId("calls").querySelectorAll("[role=button]")];
      const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (move) rows[rows.indexOf(row) + move]?.focus();
      else if (event.key === "Enter" || event.key === " ") toggle();
      else return;
      event.preventDefault();
    });
    return row;
  }

  function sumOfCalls(n) {
    if (n < 3) return "";
    const calls = size => commas(size ? game.recursion[size - 1].plain : 1);
    const smaller = Array.from({ length: n - 1 }, (_, index) => calls(n - 2 - index));
    const terms = smaller.length > 6 ? [...smaller.slice(0, 3), "…", ...smaller.slice(-3)] : smaller;
    const third = calls(n - 1);
    return (
      `${calls(n)} = ${third} + ${third} + ${third}. The first is for ${rangeName([1, n - 1])}, and the second for ${rangeName([0, n - 2])}. ` +
      `The third is this call, and two ranges of each smaller size: 1 + 2 × (${terms.join(" + ")}) = ${third}.`
    );
  }

  function show(isFull = false) {
    const rows = rowsOf(root);
    const parents = []; // for each depth, the height of the row that leads to it
    const shapes = rows.flatMap(({ call, bases, depth }, index) => {
      const [x, y] = [8 + INDENT * depth, ROW * (index + 0.6)];
      parents[depth + 1] = y - 3 + ROW / 2;
      const line = depth ? [make("path", { d: `M${x - INDENT / 2} ${parents[depth]}V${y}H${x}` })] : [];
      const rest = () => make("text", { x: x + 4, y: y + 4, class: "aside" }, `${bases} calls on one number or none`);
      return [...line, call ? drawCall(call, x, y, index) : rest()];
    });
    const width = INDENT * Math.max(...rows.map(row => row.depth)) + 260 + 8 * rangeName(root.range).length;
    draw(byId("calls"), width, ROW * (rows.length + 0.2), shapes);
    const [plain, memoized, ranges] = [counts.plain, counts.memoized, counts.ranges].map(commas);
    const trend = hasMemo() ? "For large n, doubling it makes about 8 times as many: it is cubic." : "One more number triples the calls.";
    const count = hasMemo()
      ? `With the memo: ${memoized} calls instead of ${plain}.`
      : `Without a memo: ${plain} calls, on just ${ranges} different ranges, empty ones included.`;
    byId("call-count").textContent = isBase(root.range)
      ? "One number takes a single call. Choose a larger n."
      : `${count} ${trend}`;
    byId("call-sum").textContent = hasMemo() ? "" : sumOfCalls(root.range[1] + 1);
    byId("call-note").textContent = isFull
      ? `A level unfolds to at most ${MOST_ROWS} rows. Click a range to unfold more of it.`
      : "Click a range, or use Up, Down and Enter, to unfold its calls. A dashed one has been asked before.";
  }

  function start(size) {
    counts = game.recursion[size - 1];
    root = { range: [0, size - 1], isRepeat: false, isOpen: true };
    show();
    byId("calls").parentElement.scrollTo(0, 0);
  }

  parts.push(start);
  byId("memo").addEventListener("change", () => show());
  byId("fold").addEventListener("click", () => start(root.range[1] + 1));
  byId("unfold").addEventListener("click", () => {
    const closed = rowsOf(root).map(row => row.call).filter(call => opens(call) && !call.isOpen);
    show(open(closed));
  });
})();
