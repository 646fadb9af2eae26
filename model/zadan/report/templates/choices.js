// Keeps the address, the table's rules and the profile file in step with the radio buttons.
const profile = document.getElementById("profile");
const radios = [...document.querySelectorAll(".readings input")];

function showChoices() {
  const picked = Object.fromEntries(
    radios.filter((radio) => radio.checked).map((radio) => [radio.name, radio]),
  );
  // `data-when` lists the mixes under which the rulebook writer would include this.
  for (const element of document.querySelectorAll("[data-when]")) {
    element.hidden = !JSON.parse(element.dataset.when).some((mix) =>
      Object.entries(mix).every(([question, reading]) => picked[question].value === reading),
    );
  }
  const lines = ["[readings]"];
  for (const row of document.querySelectorAll("[data-chosen]")) {
    const radio = picked[row.dataset.chosen];
    const label = radio.parentElement.querySelector(".label").cloneNode(true);
    row.querySelector("dd").replaceChildren(...label.childNodes);
    const departs = row.classList.toggle("changed", radio.value !== row.dataset.recommended);
    if (departs || !row.hidden) lines.push(`${radio.name} = "${radio.value}"`);
  }
  profile.textContent = `${lines.join("\n")}\n${profile.dataset.house}`;
}

function keepChoices() {
  for (const radio of radios.filter((each) => each.checked)) {
    if (radio.defaultChecked) chosen.delete(radio.name);
    else chosen.set(radio.name, radio.value);
  }
  writeAddress();
  showChoices();
}

function restoreChoices() {
  const unknown = [];
  for (const [question, reading] of chosen) {
    const readings = radios.filter((radio) => radio.name === question);
    const radio = readings.find((each) => each.value === reading);
    if (radio) radio.checked = true;
    else if (readings.length) unknown.push(`${question}=${reading}`);
  }
  const notice = document.getElementById("unknown-picks");
  notice.querySelector("code").textContent = unknown.join(", ");
  notice.hidden = !unknown.length;
  showChoices();
}

document.getElementById("save-profile").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([profile.textContent], { type: "application/toml" }));
  link.download = "zadan-profile.toml";
  link.click();
});

// A phone fires `afterprint` before it has laid out the paper, so the class stays until the reader
// comes back to the page. It changes nothing on the screen.
document.getElementById("print-picks").addEventListener("click", () => {
  document.documentElement.classList.add("picks-alone");
  print();
});
for (const type of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(type, () => document.documentElement.classList.remove("picks-alone"));
}

document.getElementById("reset-profile").addEventListener("click", () => {
  for (const radio of radios) radio.checked = radio.defaultChecked;
  keepChoices();
});

document.addEventListener("change", keepChoices);
restoreChoices();
