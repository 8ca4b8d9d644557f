// Part 3: the table, filled cell by cell.
(() => {
  const MILLISECONDS_A_CELL = 700;
  const GAP_PIXELS = 10; // for the double lines that stand for what is hidden
  let size, order, cells, step, chosen, timer;

  const isPruned = () => Boolean(byId("pruned")?.checked);
  const isTried = option => option.isTried || !isPruned();
  const shortCost = range => cellOf(range).cost.replace("about ", "≈");

  function start(newSize) {
    size = newSize;
    byId("grid").closest(".pair").classList.toggle("large", size > 12);
    byId("grid").closest(".pair").style.minHeight = "";
    byId("options").replaceChildren();
    order = [];
    for (let length = 1; length <= size; length++)
      for (let first = 0; first + length <= size; first++) order.push([first, first + length - 1]);
    makeGrid();
    goTo(order.length - 1);
  }

  function makeGrid() {
    const numbers = game.candidates.slice(0, size).map(candidate => candidate.number);
    const rows = numbers.map(() => numbers.map(() => make("td")));
    cells = order.map(([first, last], index) => {
      const cell = rows[first][last];
      cell.dataset.room = `▼${shortCost([first, last])}`; // so that its column keeps its width
      cell.addEventListener("click", () => {
        const before = cell.getBoundingClientRect();
        goTo(index, false, before.right);
        const after = cell.getBoundingClientRect();
        byId("grid").parentElement.scrollLeft += after.left - before.left; // it stays under the pointer
        scrollBy(0, after.top - before.top);
        focusCurrent();
      });
      return cell;
    });
    byId("grid").replaceChildren(
      make("tr", {}, make("td"), ...numbers.map(number => make("th", { scope: "col" }, number))),
      ...rows.map((row, first) => make("tr", {}, make("th", { scope: "row" }, numbers[first]), ...row)),
    );
  }

  function goTo(newStep, isPlaying = false, rightEdge = Infinity) {
    step = Math.max(0, Math.min(order.length - 1, newStep));
    clearTimeout(timer);
    timer = isPlaying && step < order.length - 1 ? setTimeout(goTo, MILLISECONDS_A_CELL, step + 1, true) : null;
    byId("autoplay").textContent = timer ? "Pause" : "Play";
    const cell = cellOf(order[step]);
    const best = cell.options.filter(option => option.isBest && isTried(option));
    chosen = best.find(option => option.guess === cell.guess) ?? best[0];
    const why = chosen ? `the best ${game.verb} is ${nameOf(chosen.guess)}` : "it has only one candidate";
    const tried = ranges => commas(ranges.flatMap(range => cellOf(range).options).filter(isTried).length);
    byId("cell-status").textContent =
      `Cell ${step + 1} of ${order.length}. ${rangeName(order[step])} costs ${cell.cost}: ${why}. ` +
      `${game.passFail ? "Probes" : "Guesses"} tried: ${tried(order.slice(0, step + 1))} of ${tried(order)}${isPruned() ? ", by pruned-k" : ""}.`;
    const pair = byId("grid").closest(".pair");
    pair.style.minHeight = `${pair.offsetHeight}px`; // a page that got shorter would move under the pointer
    showOptions(cell);
    showGrid();
    reveal(".read, .current", rightEdge);
  }

  /** Hide columns and rows between the marked cells, until those fit in this width and height. */
  function fold(width, height) {
    const rows = [...byId("grid").rows];
    const marked = [...byId("grid").querySelectorAll(".read, .current")];
    const boxes = marked.map(cell => cell.getBoundingClientRect());
    const span = (near, far) => Math.max(...boxes.map(box => box[far])) - Math.min(...boxes.map(box => box[near]));
    const toHide = (places, excess, sizeOf) =>
      [...rows.keys()]
        .filter(i => excess > 0 && Math.min(...places) < i && i < Math.max(...places) && !places.includes(i))
        .filter(i => (excess -= sizeOf(i)) + sizeOf(i) > -GAP_PIXELS);
    const hiddenColumns = toHide(marked.map(cell => cell.cellIndex), span("left", "right") - width, i => rows[0].cells[i].offsetWidth);
    const hiddenRows = toHide(marked.map(cell => cell.parentElement.rowIndex), span("top", "bottom") - height, i => rows[i].offsetHeight);
    for (const part of [...hiddenColumns.flatMap(i => rows.map(row => row.cells[i])), ...hiddenRows.map(i => rows[i])]) {
      part.hidden = true;
      part.nextElementSibling.classList.add("after-gap");
    }
  }

  /** Scroll the grid, but never the page, as little as will show each. The last one wins.
      They are to fit left of `rightEdge`. */
  function reveal(selectors, rightEdge = Infinity) {
    const [frame, header] = [byId("grid").parentElement, byId("grid").querySelector("th[scope=row]")];
    const width = Math.min(frame.clientWidth, rightEdge - frame.getBoundingClientRect().left);
    fold(width - header.offsetWidth, frame.clientHeight - header.offsetHeight);
    for (const cell of selectors.split(", ").flatMap(selector => [...frame.querySelectorAll(selector)])) {
      const least = cell.offsetLeft + cell.offsetWidth - frame.clientWidth;
      frame.scrollLeft = Math.min(Math.max(frame.scrollLeft, least), cell.offsetLeft - header.offsetWidth);
      const lowest = cell.offsetTop + cell.offsetHeight - frame.clientHeight;
      frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), cell.offsetTop - header.offsetHeight);
    }
    blankCutCells();
  }

  /** The rest of a number that is half under the headings would read as another number. */
  function blankCutCells() {
    const frame = byId("grid").parentElement.getBoundingClientRect();
    const edge = byId("grid").querySelector("th[scope=row]").getBoundingClientRect().right;
    const cells = [...byId("grid").querySelectorAll("td.range, th[scope=col]")];
    const areCut = cells.map(cell => cell.getBoundingClientRect()).map(box => box.left < edge - 3 || box.right > frame.right + 3);
    cells.forEach((cell, index) => cell.classList.toggle("cut", areCut[index]));
  }

  /** How the chosen guess comes to its total. */
  function bill() {
    if (!chosen) return `${rangeName(order[step])} costs ${cellOf(order[step]).cost}.`;
    const sides = chosen.sides.map((range, side) => "◀▼"[side] + (range ? cellOf(range).cost : 0));
    const terms = [game.candidates[chosen.guess].price, ...sides];
    const sum = game.isWorst ? `${terms[0]} + max(${sides.join(", ")})` : terms.join(", ").replaceAll("about ", "") + ", each by its chance,";
    return `${rangeName(order[step])}, ${game.verb} ${game.candidates[chosen.guess].number}: ${sum} ${game.isWorst ? "=" : "come to"} ${chosen.total}`;
  }

  function showGrid() {
    byId("bill").textContent = bill();
    for (const part of byId("grid").querySelectorAll("[hidden], .after-gap")) {
      part.hidden = false;
      part.classList.remove("after-gap");
    }
    order.forEach((range, index) => {
      const [cell, side] = [cells[index], (chosen?.sides ?? []).findIndex(each => each?.join() === range.join())];
      const text = index > step ? "" : ("◀▼"[side] ?? "") + shortCost(range);
      if (cell.textContent !== text) cell.textContent = text;
      cell.className = `range ${index === step ? "current" : side >= 0 ? "read" : ""}`;
      cell.tabIndex = index === step ? 0 : -1;
    });
  }

  function showOptions(cell) {
    const heads = [game.verb, "price", ...(game.isWorst ? [] : ["chance"]), `◀ ${game.answers[0]}`, `▼ ${game.answers[1]}`, "total", ""];
    const rows = cell.options.map(option => {
      const isSkipped = !isTried(option);
      const sides = option.sides.map(range => (range ? `${rangeName(range)}: ${cellOf(range).cost}` : "none"));
      const chance = game.isWorst ? [] : [option.chances.join(" / ")];
      const remark = [option.isBest && (isSkipped ? "tied for best" : "best"), isSkipped && "passed over"].filter(Boolean).join(", ");
      const texts = [make("button", {}, nameOf(option.guess)), game.candidates[option.guess].price, ...chance, ...sides, option.total, remark];
      const row = make("tr", {}, ...texts.map(text => make("td", {}, text)));
      row.classList.toggle("skipped", isSkipped);
      row.classList.toggle("chosen", option === chosen);
      for (const event of ["click", "focusin"])
        row.addEventListener(event, () => {
          chosen = option;
          for (const other of rows) other.classList.toggle("chosen", other === row);
          showGrid();
          reveal(".current, .read");
          row.querySelector("button").focus({ preventScroll: true });
        });
      return row;
    });
    const head = make("tr", {}, ...heads.map(text => make("th", { scope: "col" }, text)));
    byId("options").replaceChildren(...(rows.length ? [head, ...rows] : []));
  }

  const focusCurrent = () => byId("grid").querySelector(".current").focus({ preventScroll: true });

  /** The buttons stay at the bottom of the window, so this does not move them. */
  function bringIntoView() {
    const hidden = byId("marked").getBoundingClientRect().bottom - byId("steps").getBoundingClientRect().top;
    if (hidden > 2) scrollBy(0, Math.floor(hidden));
  }

  parts.push(start);
  byId("grid").parentElement.addEventListener("scroll", blankCutCells);
  addEventListener("resize", () => {
    showGrid();
    reveal(".read, .current");
  });
  byId("steps").addEventListener("click", bringIntoView);
  byId("table").addEventListener("keydown", event => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    const index = order.findIndex(range => range.every((end, which) => end === order[step][which] + move[which]));
    if (index >= 0) goTo(index);
    focusCurrent();
    byId("marked").scrollIntoView({ block: "nearest" });
  });
  byId("restart").addEventListener("click", () => goTo(0));
  byId("back").addEventListener("click", () => goTo(step - 1));
  byId("forward").addEventListener("click", () => goTo(step + 1));
  byId("finish").addEventListener("click", () => goTo(Infinity));
  // Single candidates are all alike, so playing from the end starts after them.
  byId("autoplay").addEventListener("click", () => goTo(!timer && step === order.length - 1 ? size : step, !timer));
  byId("pruned")?.addEventListener("change", () => goTo(step));
})();
