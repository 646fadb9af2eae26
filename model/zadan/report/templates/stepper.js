// Steps through each game. A frame is the Frame of stories.py, as an array.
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
  const sides = JSON.parse(game.querySelector("script").textContent);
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
    game.querySelector(".count").textContent = `${steps[step].value} / ${steps[last].value}`;
    game.querySelectorAll(".table").forEach((table, side) => {
      draw(table, sides[side][step]);
    });
  }

  // Scrolls the list alone, to the middle of as much of it as the window shows.
  function centreLine() {
    const line = steps[current];
    const room = innerHeight - list.getBoundingClientRect().top;
    const height = room > line.offsetHeight ? Math.min(list.clientHeight, room) : list.clientHeight;
    list.scrollTop = line.offsetTop - (height - line.offsetHeight) / 2;
  }

  // The last lines cannot rise to the middle of the list, so the page may have to move too.
  function revealLine() {
    centreLine();
    steps[current].scrollIntoView({ block: "nearest" });
  }

  function go(step) {
    show(step);
    revealLine();
    const outcomes = step === last ? game.querySelectorAll("figcaption, .parted") : [];
    const spoken = [steps[step], ...outcomes].map((element) => element.innerText);
    game.querySelector(".spoken").textContent = spoken.join(" ");
  }

  const targets = {
    first: () => 0,
    previous: () => Math.max(current - 1, 0),
    next: () => Math.min(current + 1, last),
    last: () => last,
  };

  game.addEventListener("click", (event) => {
    const button = event.target.closest("[data-go]");
    const line = event.target.closest(".steps li");
    // At the end, and only on its button, "Next move" turns into "Play from the start".
    if (button?.dataset.go === "next" && current === last) go(0);
    else if (button) go(targets[button.dataset.go]());
    else if (line) go(steps.indexOf(line));
  });
  document.querySelector(`a[href="#${game.id}"]`)?.addEventListener("click", () => {
    go(last);
    requestAnimationFrame(revealLine); // once the browser has followed the link
  });

  // Paper shows how each game ends.
  let onScreen = current;
  addEventListener("beforeprint", () => ((onScreen = current), show(last)));
  addEventListener("afterprint", () => show(onScreen));
  show(targets[game.dataset.start]());
  // Left to an observer, because measuring here would lay out the whole page once for each game.
  const observer = new ResizeObserver(centreLine);
  [list, steps[last]].forEach((element) => observer.observe(element));
  return (target) => go(targets[target]());
}

const games = [...document.querySelectorAll(".game")];
const steppers = new Map(games.map((game) => [game, attachStepper(game)]));

// The game in focus; else that question's nearest; else the one nearest the middle of the window.
function gameFor(focused) {
  const distance = (game) => {
    const { top, bottom } = game.getBoundingClientRect();
    return Math.max(top - innerHeight / 2, innerHeight / 2 - bottom, 0);
  };
  const isInSight = (element) => distance(element) < innerHeight / 2;
  const shown = games.filter((game) => !game.closest("details:not([open])"));
  const scope = focused.closest(".game, .question");
  const candidates = scope && isInSight(scope)
    ? shown.filter((game) => scope.contains(game))
    : shown.filter((game) => isInSight(game) || game.closest(".record"));
  return candidates.sort((one, other) => distance(one) - distance(other))[0];
}

const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };
document.addEventListener("keydown", (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const game = gameFor(event.target);
  // Among readings, only ↑ and ↓ change the pick.
  if (game || event.target.matches("input")) event.preventDefault();
  if (!game) return;
  game.querySelector(".controls").scrollIntoView({ block: "nearest" });
  steppers.get(game)(keys[event.key]);
});

// Paper cannot unfold anything.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open], .screen-only)")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));
