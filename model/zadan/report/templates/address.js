// What the reader has chosen lives in the address, so that a reload and a shared link both work.
const chosen = new URLSearchParams(location.search);

function writeAddress() {
  const address = new URL(location);
  address.search = chosen;
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // A preview in a sandboxed frame has no address of its own.
  }
}

// Going back returns to an earlier place in the page, and not to earlier choices.
addEventListener("popstate", writeAddress);
