// Both languages are in the page; the root's `lang` says which one the style sheet shows.
const languageButtons = document.querySelectorAll("[data-language]");

function setLanguage(language) {
  document.documentElement.lang = language;
  document.title = document.querySelector("title").dataset[language];
  for (const button of languageButtons) {
    button.setAttribute("aria-pressed", button.dataset.language === language);
  }
  // Even if it came from the browser, so that a link which is passed on opens in this language.
  chosen.set("lang", language);
  writeAddress();
}

for (const button of languageButtons) {
  button.addEventListener("click", () => {
    // The two texts differ in length, so keep the reader's place.
    const anchor = document.elementFromPoint(innerWidth / 2, innerHeight / 3)?.closest("[id]");
    const before = anchor?.getBoundingClientRect().top;
    setLanguage(button.dataset.language);
    if (anchor && scrollY > 0) scrollBy(0, anchor.getBoundingClientRect().top - before);
  });
}

const asked = chosen.get("lang") ?? navigator.language;
setLanguage(asked.toLowerCase().startsWith("zh") ? "zh" : "en");
document.documentElement.classList.add("scripted");
