"use strict";
// Whatever came from the game goes into the page as textContent, never as markup.

const cssColour = (rgb) => (rgb === null ? "" : `#${rgb.toString(16).padStart(6, "0")}`);

// A cell is an element, so that no glyph's width can push its row out of line.
function drawScreen(screen, rows, marked) {
  const cells = document.createDocumentFragment();
  let columns = 0;
  rows.forEach((row, y) => {
    columns = 0;
    for (const [text, fg, bg] of row) {
      for (const glyph of text) {
        const cell = cells.appendChild(document.createElement("span"));
        cell.textContent = glyph;
        cell.style.color = cssColour(fg);
        cell.style.backgroundColor = cssColour(bg);
        if (marked.has(`${columns++},${y}`)) cell.className = "differs";
      }
    }
  });
  screen.style.setProperty("--columns", columns || 1);
  screen.replaceChildren(cells);
}

function drawPicture(screen, address) {
  const picture = Object.assign(new Image(), { src: address ?? "", alt: "" });
  screen.replaceChildren(...(address ? [picture] : []));
}

function startSlider(panel) {
  const frames = JSON.parse(panel.querySelector("script").textContent);
  const slider = panel.querySelector("input");
  const show = () => {
    const frame = frames[slider.valueAsNumber];
    const marked = new Set(frame.marked.map(String));
    for (const screen of panel.querySelectorAll(".screen")) {
      const side = screen.dataset.side;
      if (frame.tick === null) drawScreen(screen, frame[side], marked);
      else drawPicture(screen, frame.pictures[side]);
    }
    panel.style.setProperty("--tick", frame.tick);
    for (const part of ["label", "caption", "fields"]) {
      panel.querySelector(`.${part}`).textContent = frame[part];
    }
    slider.setAttribute("aria-valuetext", frame.label);
  };
  slider.addEventListener("input", show);
  show();
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  // A page served over plain HTTP has no navigator.clipboard.
  const copied = await (navigator.clipboard?.writeText(code.textContent) ?? Promise.reject()).then(
    () => true,
    () => document.execCommand("copy"),
  );
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function openLinkedBug() {
  const linked = document.getElementById(location.hash.slice(1));
  if (linked?.matches(".bug")) linked.open = true;
}

openLinkedBug();
addEventListener("hashchange", openLinkedBug);
for (const panel of document.querySelectorAll(".slider")) {
  const bug = panel.closest(".bug");
  if (bug.open) startSlider(panel);
  else bug.addEventListener("toggle", () => startSlider(panel), { once: true });
}
for (const button of document.querySelectorAll(".command button")) {
  button.addEventListener("click", () => copy(button));
}
