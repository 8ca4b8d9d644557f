// Part 1: play a game, then see the best strategy.
(() => {
  let whole, left, secret, bill, heard, found, rootShare;

  function start(size) {
    whole = left = [0, size - 1];
    const menu = byId("secret");
    menu.disabled = byId("adversary").checked;
    const kept = menu.disabled ? 0 : menu.selectedIndex;
    const names = game.candidates.slice(0, size).map((_, k) => nameOf(k));
    menu.replaceChildren(...["random", ...names].map(name => make("option", {}, name)));
    menu.selectedIndex = kept > 0 && kept <= size ? kept : 0;
    [secret, bill, heard] = [menu.selectedIndex ? kept - 1 : randomSecret(size), 0n, new Map()];
    byId("best").open = false;
    found = game.passFail && size === 1 ? 0 : null;
    const tiles = game.candidates.slice(0, size).map(({ price, chance }, k) => {
      const cost = `costs ${price}${game.hasWeights ? `, chance ${chance}` : ""}`;
      const tile = make("button", {}, make("span", {}, nameOf(k)), make("small", {}, cost), make("small"));
      tile.addEventListener("click", () => guess(k));
      return tile;
    });
    byId("tiles").replaceChildren(...tiles);
    show(`Choose your first ${game.verb}.`);
    byId("best-cost").textContent = promise();
    if (game.hasLabels) byId("plan").replaceChildren(listStrategy(whole, ""));
    else drawStrategy();
    byId("strategy").parentElement.hidden = game.hasLabels;
  }

  function randomSecret(size) {
    const weights = game.candidates.slice(0, size).map(candidate => candidate.weight);
    let rest = Math.random() * weights.reduce((sum, weight) => sum + weight);
    return Math.max(0, weights.findIndex(weight => (rest -= weight) < 0));
  }

  const optionFor = k => cellOf(left).options.find(option => option.guess === k);
  const isOpen = k => found === null && (left[0] === left[1] ? k === left[0] : Boolean(optionFor(k)));

  function guess(k) {
    if (!isOpen(k)) return;
    const [option, isAdversary] = [optionFor(k), byId("adversary").checked];
    const isRight = !option || (!game.passFail && !isAdversary && k === secret);
    if (!isRight || game.payLast) bill += BigInt(game.candidates[k].units);
    if (isRight) {
      found = k;
      return show("");
    }
    const side = isAdversary ? option.costlierSide : Number(secret > k);
    left = option.sides[side];
    heard.set(k, game.answers[side]);
    if (game.passFail && left[0] === left[1]) found = left[0];
    show(`${nameOf(k)} – ${game.answers[side]}. Your bill is ${money(bill)}.`);
  }

  /** Write an amount as the prices are written: exactly if six decimals do, and else rounded. */
  function money(units) {
    const scale = BigInt(game.scale);
    const isExact = (units * 1000000n) % scale === 0n;
    const places = isExact ? 6 : 3 + (units < scale ? String(scale / units).length : 0);
    const unit = 10n ** BigInt(places);
    const rounded = (2n * units * unit + scale) / (2n * scale);
    const decimals = String(rounded % unit).padStart(places, "0").replace(/0+$/, "");
    return `${isExact ? "" : "about "}${rounded / unit}${decimals && "."}${decimals}`;
  }

  function promise() {
    const { cost } = cellOf(whole);
    return `The best strategy ${game.isWorst ? `never pays more than ${cost}` : `pays ${cost} on average`}.`;
  }

  function show(news) {
    [...byId("tiles").children].forEach((tile, k) => {
      const isLeft = found === null && left[0] <= k && k <= left[1];
      const state = isOpen(k) ? "" : isLeft ? "sure to be yes" : "ruled out";
      tile.setAttribute("aria-disabled", !isOpen(k));
      tile.classList.toggle("possible", isLeft);
      tile.classList.toggle("found", k === found);
      tile.lastChild.textContent = k === found ? "found" : (heard.get(k) ?? state);
    });
    const ending = found === null ? news : `It is ${nameOf(found)}. You paid ${money(bill)}.`;
    byId("play-status").textContent = `${ending} ${promise()}`;
    if (found !== null) byId("best").open = true;
  }

  /** Labels need room to wrap, which a list has and a drawing has not. */
  function listStrategy(range, answer) {
    const k = guessIn(range);
    const sides = cellOf(range).options.find(option => option.guess === k)?.sides ?? [];
    const below = sides.flatMap((side, which) => (side ? [listStrategy(side, `${game.answers[which]}: `)] : []));
    const price = below.length || game.payLast ? `, costs ${game.candidates[k].price}` : "";
    const step = [answer, below.length ? `${game.verb} ` : "it is ", make("b", {}, nameOf(k)), price];
    return make("li", {}, ...step, make("ul", {}, ...below));
  }

  function drawStrategy() {
    const shown = game.candidates.slice(0, whole[1] + 1);
    const longest = Math.max(...shown.map((each, k) => Math.max(nameOf(k).length, each.price.length + 4)));
    const [width, height, level] = [16 + 8 * longest, 42, 66];
    const [lines, boxes] = [[], []];
    const last = game.passFail ? "found" : "free";
    let [columns, deepest] = [0, 0];

    /** Draw a range's part of the tree, and return where its top is. */
    function visit(range, depth) {
      const k = guessIn(range);
      const [lower, higher] = cellOf(range).options.find(option => option.guess === k)?.sides ?? [];
      const below = lower ? [visit(lower, depth + 1)] : [];
      const [x, y] = [width * (0.6 + 0.7 * columns++), 4 + level * depth];
      if (higher) below.push(visit(higher, depth + 1));
      deepest = Math.max(deepest, depth);
      const price = below.length || game.payLast ? `costs ${game.candidates[k].price}` : last;
      lines.push(...below.map(to => make("path", { d: `M${x} ${y + height}L${to} ${y + level}` })));
      boxes.push(
        make("rect", { x: x - width / 2, y, width, height, rx: 6 }),
        make("text", { x, y: y + 18, "text-anchor": "middle", "font-weight": 700 }, nameOf(k)),
        make("text", { x, y: y + 34, "text-anchor": "middle", class: "aside" }, price),
      );
      return x;
    }

    rootShare = visit(whole, 0) / (width * (0.5 + 0.7 * columns));
    draw(byId("strategy"), width * (0.5 + 0.7 * columns), level * deepest + height + 8, [...lines, ...boxes]);
    byId("strategy").style.maxWidth = `max(100%, ${(width * columns) / 38}rem)`; // it may shrink, but not far
  }

  parts.push(start);
  byId("new-game").addEventListener("click", () => start(whole[1] + 1));
  for (const id of ["adversary", "secret"]) byId(id).addEventListener("change", () => start(whole[1] + 1));
  byId("best").addEventListener("toggle", () => {
    const frame = byId("strategy").parentElement;
    frame.scrollLeft = rootShare * frame.scrollWidth - frame.clientWidth / 2;
  });
})();
