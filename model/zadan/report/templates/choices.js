// Keeps the summary of the reader's readings, and its profile file, in step with the radio buttons.
const profile = document.getElementById("profile");

function showChoices() {
  const lines = ["[readings]"];
  for (const row of document.querySelectorAll("[data-chosen]")) {
    const picked = document.querySelector(`input[name="${row.dataset.chosen}"]:checked`);
    const label = picked.parentElement.querySelector(".label").cloneNode(true);
    row.querySelector("dd").replaceChildren(...label.childNodes);
    row.classList.toggle("changed", !picked.defaultChecked);
    lines.push(`${picked.name} = "${picked.value}"`);
  }
  profile.textContent = `${lines.join("\n")}\n${profile.dataset.house}`;
}

document.getElementById("save-profile").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([profile.textContent], { type: "application/toml" }));
  link.download = "zadan-profile.toml";
  link.click();
});

document.getElementById("reset-profile").addEventListener("click", () => {
  for (const input of document.querySelectorAll(".readings input")) {
    input.checked = input.defaultChecked;
  }
  showChoices();
});

document.addEventListener("change", showChoices);
addEventListener("pageshow", showChoices); // by then the browser has restored earlier picks
showChoices();
