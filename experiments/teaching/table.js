// Part 3: the table, filled cell by cell.
(() => {
  const MILLISECONDS_A_CELL = 700;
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
    fit();
  }

  /** If the grid would scroll, but fits in small print, use that: then no cell is out of view. */
  function fit() {
    const [marked, frame] = [byId("marked"), byId("grid").parentElement];
    const isTooWide = () => frame.scrollWidth > frame.clientWidth;
    marked.classList.remove("small");
    marked.classList.toggle("small", isTooWide() || frame.scrollHeight > frame.clientHeight);
    if (isTooWide()) marked.classList.remove("small");
    reveal(".read, .current");
  }

  function makeGrid() {
    const numbers = game.candidates.slice(0, size).map(candidate => candidate.number);
    const rows = numbers.map(() => numbers.map(() => make("td")));
    cells = order.map(([first, last], index) => {
      const cell = rows[first][last];
      cell.dataset.room = shortCost([first, last]); // so that its column keeps its width
      cell.addEventListener("click", () => {
        const before = cell.getBoundingClientRect().top;
        show(index);
        reveal(".current"); // only if it is half hidden, so that it stays under the pointer
        scrollBy(0, cell.getBoundingClientRect().top - before); // the text above may have grown
        focusCurrent();
      });
      return cell;
    });
    byId("grid").replaceChildren(
      make("tr", {}, make("td"), ...numbers.map(number => make("th", { scope: "col" }, number))),
      ...rows.map((row, first) => make("tr", {}, make("th", { scope: "row" }, numbers[first]), ...row)),
    );
  }

  function goTo(newStep, isPlaying = false) {
    show(newStep, isPlaying);
    reveal(".read, .current");
  }

  /** Show the table as it stands once this cell is filled, and the guesses for that cell. */
  function show(newStep, isPlaying = false) {
    step = Math.max(0, Math.min(order.length - 1, newStep));
    clearTimeout(timer);
    timer = isPlaying && step < order.length - 1 ? setTimeout(goTo, MILLISECONDS_A_CELL, step + 1, true) : null;
    byId("autoplay").textContent = timer ? "Pause" : "Play";
    const cell = cellOf(order[step]);
    const best = cell.options.filter(option => option.isBest && isTried(option));
    chosen = best.find(option => option.guess === cell.guess) ?? best[0];
    const why = chosen ? `the best ${game.verb} is ${nameOf(chosen.guess)}` : "it has only one candidate";
    const [soFar, all] = [order.slice(0, step + 1), order].map(ranges => ranges.flatMap(range => cellOf(range).options));
    const pruned = soFar.filter(isTried).length;
    const saving = isPruned() && soFar.length ? ` pruned-k tries ${commas(pruned)} of those ${commas(soFar.length)}, and so saves ${Math.round(100 - (100 * pruned) / soFar.length)}%.` : "";
    byId("cell-status").textContent =
      `Cell ${step + 1} of ${order.length}. ${rangeName(order[step])} costs ${cell.cost}: ${why}. ` +
      `${game.passFail ? "Probes" : "Guesses"} so far: ${commas(soFar.length)} of ${commas(all.length)}.${saving}`;
    const pair = byId("grid").closest(".pair");
    pair.style.minHeight = `${pair.offsetHeight}px`; // a page that got shorter would move under the pointer
    showOptions(cell);
    showGrid();
    revealChosen();
  }

  function revealChosen() {
    const [frame, row] = [byId("options").parentElement, byId("options").querySelector(".chosen")];
    if (row) frame.scrollTop = row.offsetTop - (frame.clientHeight - row.offsetHeight) / 2;
  }

  /** Scroll the grid, but never the page, as little as will show these cells. The last selector wins. */
  function reveal(selectors) {
    const [frame, header] = [byId("grid").parentElement, byId("grid").querySelector("th[scope=row]")];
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

  /** The sum by which the chosen guess comes to its total. */
  function bill() {
    if (!chosen) return `${rangeName(order[step])} costs ${cellOf(order[step]).cost}.`;
    const { number, price } = game.candidates[chosen.guess];
    const costs = chosen.sides.map(range => (range ? cellOf(range).cost : "0"));
    const weighted = [price, ...costs].flatMap((amount, index) => {
      const chance = chosen.chances[index];
      return chance === "0%" ? [] : [chance === "100%" ? amount : `${chance} × ${amount}`];
    });
    const sum = game.isWorst ? `${price} + max(◀${costs[0]}, ▼${costs[1]})` : weighted.join(" + ") || "0";
    const equation = `${sum} ${(sum + chosen.total).includes("about ") ? "≈" : "="} ${chosen.total}`;
    return `${rangeName(order[step])}, ${game.verb} ${number}: ${equation.replaceAll("about ", "")}`;
  }

  function showGrid() {
    byId("bill").textContent = bill();
    order.forEach((range, index) => {
      const [cell, side] = [cells[index], (chosen?.sides ?? []).findIndex(each => each?.join() === range.join())];
      const [mark, cost] = index > step ? ["", ""] : ["◀▼"[side] ?? "", shortCost(range)];
      if (cell.textContent !== mark + cost) cell.replaceChildren(...(mark ? [make("span", {}, mark)] : []), cost);
      cell.className = `range ${index === step ? "current" : side >= 0 ? "read" : ""}`;
      cell.tabIndex = index === step ? 0 : -1;
    });
    blankCutCells();
  }

  function showOptions(cell) {
    const heads = [game.verb, "price", ...(game.isWorst ? [] : ["chance"]), `◀ ${game.answers[0]}`, `▼ ${game.answers[1]}`, "total", ""];
    const rows = cell.options.map(option => {
      const isSkipped = !isTried(option);
      const sides = option.sides.map(range => (range ? `${rangeName(range)}: ${cellOf(range).cost}` : "none"));
      const chance = game.isWorst ? [] : [option.chances.join(", ").replaceAll("about ", "≈")];
      const remark = [option.isBest && (isSkipped ? "ties for best" : "best"), isSkipped && "passed over"].filter(Boolean).join(", ");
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
          const button = row.querySelector("button");
          button.focus({ preventScroll: true });
          if (button.matches(":focus-visible")) button.scrollIntoView({ block: "nearest" }); // from under the buttons
        });
      return row;
    });
    const head = make("tr", {}, ...heads.map(text => make("th", { scope: "col" }, text)));
    byId("options").replaceChildren(...(rows.length ? [head, ...rows] : []));
  }

  const focusCurrent = () => byId("grid").querySelector(".current").focus({ preventScroll: true });

  /** Scroll the page until the grid is above the step buttons, which stay where they are. */
  function bringIntoView() {
    const hidden = byId("marked").getBoundingClientRect().bottom - byId("steps").getBoundingClientRect().top;
    if (hidden > 2) scrollBy(0, Math.floor(hidden));
  }

  parts.push(start);
  byId("grid").parentElement.addEventListener("scroll", blankCutCells);
  addEventListener("resize", fit);
  byId("steps").addEventListener("click", bringIntoView);
  byId("grid").addEventListener("keydown", event => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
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
  byId("autoplay").addEventListener("click", () => goTo(!timer && step === order.length - 1 ? Math.min(size, step - 1) : step, !timer));
  byId("pruned")?.addEventListener("change", () => goTo(step));
})();
