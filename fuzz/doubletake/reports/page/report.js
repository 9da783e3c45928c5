"use strict";
// Whatever came from the game goes into the page as textContent, never as markup.

const cssColour = (rgb) => (rgb === null ? "" : `#${rgb.toString(16).padStart(6, "0")}`);
const shellWord = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;

function cellsOf(rows, marks) {
  const marked = new Set(marks.map(String));
  return rows.flatMap((row, y) =>
    row
      .flatMap(([text, fg, bg]) => [...text].map((glyph) => ({ glyph, fg, bg })))
      .map((cell, x) => ({ ...cell, differs: marked.has(`${x},${y}`) })),
  );
}

const painted = new WeakMap(); // What each cell's element shows.

function paint(element, cell) {
  const old = painted.get(element) ?? { fg: null, bg: null, differs: false };
  if (old.glyph !== cell.glyph) element.firstChild.data = cell.glyph;
  if (old.fg !== cell.fg) element.style.color = cssColour(cell.fg);
  if (old.bg !== cell.bg) element.style.backgroundColor = cssColour(cell.bg);
  if (old.differs !== cell.differs) element.classList.toggle("differs", cell.differs);
  painted.set(element, cell);
}

// A cell is an element, so that no glyph's width can push its row out of line. They are made
// once, and a step of the slider touches only those that change.
function drawScreen(screen, rows, marks) {
  const cells = cellsOf(rows, marks);
  for (let count = screen.childElementCount; count > cells.length; count--) screen.lastChild.remove();
  for (let count = screen.childElementCount; count < cells.length; count++) {
    screen.appendChild(document.createElement("span")).append("");
  }
  screen.style.setProperty("--columns", Math.round(cells.length / rows.length) || 1);
  [...screen.children].forEach((element, index) => paint(element, cells[index]));
}

// On a phone, a screen is larger than its box.
function scrollToCell(screen, [x, y]) {
  const cell = screen.children[y * screen.style.getPropertyValue("--columns") + x];
  if (!cell) return;
  screen.scrollTo(cell.offsetLeft - screen.clientWidth / 2, cell.offsetTop - screen.clientHeight / 2);
}

function drawPicture(screen, address) {
  if (!address) return screen.replaceChildren();
  const picture = screen.firstChild ?? screen.appendChild(Object.assign(new Image(), { alt: "" }));
  picture.src = address;
}

function startSlider(panel) {
  const frames = JSON.parse(panel.querySelector("script").textContent);
  const slider = panel.querySelector("input");
  const screens = [...panel.querySelectorAll(".screen")];
  const centre = () => {
    const frame = frames[slider.valueAsNumber];
    for (const screen of frame.tick === null ? screens : []) {
      scrollToCell(screen, frame.centres[screen.dataset.side] ?? [0, 0]);
    }
  };
  const show = () => {
    const frame = frames[slider.valueAsNumber];
    for (const screen of screens) {
      const side = screen.dataset.side;
      if (frame.tick === null) drawScreen(screen, frame[side], frame.marked[side]);
      else drawPicture(screen, frame.pictures[side]);
    }
    panel.style.setProperty("--tick", frame.tick);
    for (const part of ["label", "stage", "caption", "fields"]) {
      panel.querySelector(`.${part}`).textContent = frame[part];
    }
    slider.setAttribute("aria-valuetext", frame.label);
    centre();
  };
  slider.addEventListener("input", show);
  new ResizeObserver(centre).observe(screens[0]);
  show();
}

// A page served over plain HTTP has no navigator.clipboard.
function copyByCommand(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

async function copy(button) {
  const parts = [...button.closest(".copyable").querySelectorAll("code, kbd")];
  const text = parts.map((part) => part.textContent).join(" ");
  const copied = await (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
    () => true,
    () => copyByCommand(text),
  );
  button.textContent = copied ? "Copied" : "Not allowed";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// A report gets carried to other machines, so its commands name the folder that it lies in now.
function locateCommands() {
  if (location.protocol !== "file:") return;
  let here;
  try {
    here = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  } catch {
    return; // The path is not UTF-8, and the relative one must do.
  }
  const moved = here !== document.body.dataset.writtenIn;
  for (const command of document.querySelectorAll(".command")) {
    const { program, programElsewhere } = command.dataset;
    const folder = command.querySelector(".folder");
    command.querySelector(".program").textContent = moved ? programElsewhere : program;
    folder.textContent = shellWord(`${here}/${folder.textContent}`.replace(/\/\.$/, ""));
  }
  for (const where of document.querySelectorAll(".where")) {
    where.textContent = `Run it ${moved ? "in your checkout of the game" : "where the campaign was started"}.`;
  }
}

function unfold(fragment) {
  const linked = document.getElementById(fragment.slice(1));
  if (linked?.matches(".bug")) linked.open = true;
}

locateCommands();
unfold(location.hash);
addEventListener("hashchange", () => unfold(location.hash));
// A link to where the page already is changes no hash.
for (const link of document.querySelectorAll('a[href^="#bug-"]')) {
  link.addEventListener("click", () => unfold(link.hash));
}
for (const panel of document.querySelectorAll(".slider")) {
  const bug = panel.closest(".bug");
  if (bug.open) startSlider(panel);
  else bug.addEventListener("toggle", () => startSlider(panel), { once: true });
}
for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => copy(button));
}
