// Steps through each game. A frame is the Frame of frames.py, as an array.
const tableWords = JSON.parse(document.getElementById("table-words").textContent);

function setWords(element, key) {
  tableWords[key].forEach((words, language) => (element.children[language].textContent = words));
}

function setCard(element, card) {
  element.dataset.card = card;
  element.querySelector(".egg use").setAttribute("href", `#card-${card}`);
  setWords(element.querySelector(".card"), card);
}

function draw(table, [seats, proposal, pile, marks]) {
  table.className = `table ${marks}`;
  table.querySelector(".pile b").textContent = pile;
  setCard(table.querySelector(".proposal"), proposal);
  table.querySelectorAll(".seat").forEach((seat, number) => {
    const [egg, score, gain, says, seatMarks] = seats[number];
    seat.className = `seat ${seatMarks}`;
    seat.dataset.says = says;
    seat.querySelector(".score").textContent = score;
    seat.querySelector(".gain").textContent = gain;
    setWords(seat.querySelector(".says"), says);
    setCard(seat, egg);
  });
}

function attachStepper(game) {
  const { frames, endings } = JSON.parse(game.querySelector("script").textContent);
  const list = game.querySelector(".steps");
  const steps = [...list.children];
  const last = steps.length - 1;
  let current = last;

  function show(step) {
    steps[current].removeAttribute("aria-current");
    current = step;
    steps[step].setAttribute("aria-current", "step");
    game.classList.toggle("at-start", step === 0);
    game.classList.toggle("at-end", step === last);
    game.querySelector(".count").textContent = `${step} / ${last}`;
    game.querySelectorAll(".table").forEach((table, side) => {
      draw(table, frames[step] ?? endings[side]);
    });
  }

  // Not scrollIntoView, which would move the page as well.
  function keepInSight() {
    const line = steps[current];
    list.scrollTop = line.offsetTop - (list.clientHeight - line.offsetHeight) / 2;
  }

  function go(step) {
    show(step);
    keepInSight();
    const outcomes = step === last ? game.querySelectorAll("figcaption, .parted") : [];
    const spoken = [steps[step], ...outcomes].map((element) => element.innerText);
    game.querySelector(".spoken").textContent = spoken.join(" ");
  }

  const targets = {
    first: () => 0,
    previous: () => Math.max(current - 1, 0),
    next: () => (current === last ? 0 : current + 1),
    last: () => last,
  };
  const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };

  game.addEventListener("click", (event) => {
    const button = event.target.closest("[data-go]");
    const line = event.target.closest(".steps li");
    if (button) go(targets[button.dataset.go]());
    else if (line) go(steps.indexOf(line));
  });
  game.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // A held key stops at the end; only a fresh press starts again.
    if (!(event.repeat && current === last && event.key === "ArrowRight")) {
      go(targets[keys[event.key]]());
    }
  });
  document.querySelector(`a[href="#${game.id}"]`)?.addEventListener("click", () => go(last));

  // Paper shows how each game ends.
  let onScreen = current;
  addEventListener("beforeprint", () => ((onScreen = current), show(last)));
  addEventListener("afterprint", () => show(onScreen));
  show(targets[game.dataset.start]());
  // Left to an observer, because measuring here would lay out the whole page once for each game.
  const observer = new ResizeObserver(keepInSight);
  [list, steps[last]].forEach((element) => observer.observe(element));
}

const games = [...document.querySelectorAll(".game")];
games.forEach(attachStepper);

// With no control in focus, the arrow keys step the game that is nearest the middle of the window.
document.addEventListener("keydown", (event) => {
  const isArrow = event.key === "ArrowLeft" || event.key === "ArrowRight";
  if (!isArrow || event.altKey || event.target.closest(".game, input")) return;
  const distance = (game) => {
    const { top, bottom } = game.getBoundingClientRect();
    return bottom > 0 && top < innerHeight ? Math.abs(top + bottom - innerHeight) : Infinity;
  };
  const [nearest] = games.filter((game) => distance(game) < Infinity)
    .sort((one, other) => distance(one) - distance(other));
  nearest?.focus({ preventScroll: true });
  nearest?.dispatchEvent(new KeyboardEvent("keydown", { key: event.key }));
});
