// The game's data, and what all parts of the page use. A range is [first, last], counted from 0.
const game = JSON.parse(document.getElementById("game").textContent);
const parts = []; // each starts its part anew for a number of candidates

const byId = id => document.getElementById(id);
const cellOf = range => game.cells[range.join()];
const nameOf = k => [game.candidates[k].number, game.candidates[k].label].filter(Boolean).join(": ");
const guessIn = range => game.plan[range.join()] ?? cellOf(range).guess;
const rangeName = ([first, last]) => `${game.candidates[first].number}..${game.candidates[last].number}`;
const commas = count => count.toLocaleString("en-US");

/** A new element. Its text goes in as text, never as markup. */
function make(tag, attributes = {}, ...children) {
  const isDrawn = ["g", "path", "rect", "text"].includes(tag);
  const element = isDrawn ? document.createElementNS(byId("strategy").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Sizes are in rem, so a drawing grows with the text on a projector. */
function draw(svg, width, height, shapes) {
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.style.width = `${width / 16}rem`;
  svg.replaceChildren(...shapes);
}

function startParts() {
  const slider = byId("size");
  const start = () => {
    const size = slider ? Number(slider.value) : game.size;
    if (slider) byId("size-shown").textContent = size;
    // The parts change their heights. What was in the middle of the window is to stay there.
    const anchor = [...document.querySelectorAll("h1, h2")].findLast(each => each.getBoundingClientRect().top < innerHeight / 2);
    const before = anchor.getBoundingClientRect().top;
    document.body.style.minHeight = `${scrollY + innerHeight + document.body.offsetHeight}px`;
    for (const part of parts) part(size);
    scrollBy(0, anchor.getBoundingClientRect().top - before);
    if (before < 0 && anchor.parentElement.getBoundingClientRect().bottom < innerHeight / 2) anchor.parentElement.scrollIntoView(false);
    document.body.style.minHeight = `${scrollY + innerHeight}px`;
  };
  slider?.addEventListener("input", start);
  addEventListener("pageshow", start); // after Back, a browser may put its own values in the controls
  start();
}
