// The first page, which says what to do next.

const ROLE_PROBLEMS = {
  busy: "Another page is in control. Leave there, or put that headset down, and then try again.",
  taken: "Another page took over while this one was idle.",
};

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

export class Door {
  #triedCode = false;

  /** @param {{pair: (code: string) => void, enter: () => void}} actions */
  constructor({ pair, enter }) {
    const code = /** @type {HTMLInputElement} */ (element("code"));
    element("enter").onclick = enter;
    element("pairing").onsubmit = (event) => {
      event.preventDefault();
      this.#triedCode = true;
      pair(code.value.replace(/\s/g, ""));
      code.value = "";
    };
  }

  /**
   * @param {import("./session.js").AppSettings} app
   * @param {string} obstacle Why VR cannot be entered, if it cannot.
   * @param {boolean} immersed
   */
  showApp(app, obstacle, immersed) {
    this.#triedCode = false;
    element("title").textContent = document.title = app.title;
    const ready = app.inputOnly
      ? "This app takes your head and hands as input, and shows no scene."
      : "Pick up your controllers, or use your bare hands.";
    const advice = immersed ? "You are in VR. Leave it from the headset's own menu." : obstacle || ready;
    element("flat").inert = immersed;
    this.#show("Connected", advice, immersed || obstacle ? "" : "enter");
  }

  showLost() {
    this.#show("Reconnecting", "The app does not answer. This page comes back by itself when it runs again.");
  }

  /** @param {{why: string, tries: number}} refusal */
  showRefusal({ why, tries }) {
    if (why === "full") {
      this.#show("Waiting", "The app has as many pages as it takes. Close one of the others.");
    } else if (tries === 0) {
      this.#show("Locked", "Too many wrong codes were tried. Restart the app to get a new one.");
    } else {
      this.#show("Not paired", "Type the pairing code that the app printed on the computer.", "pairing");
      if (this.#triedCode) this.showProblem(`That is not the code. Tries left: ${tries}.`);
      element("code").focus();
    }
    this.#triedCode = false;
  }

  /** @param {keyof typeof ROLE_PROBLEMS} why */
  showNotActing(why) {
    this.showProblem(ROLE_PROBLEMS[why]);
  }

  /** @param {string} text Empty for none. */
  showProblem(text) {
    element("problem").textContent = text;
    element("problem").hidden = !text;
  }

  /**
   * @param {string} link
   * @param {string} advice
   */
  #show(link, advice, control = "") {
    if (element("link").textContent !== link) this.showProblem("");
    element("link").textContent = link;
    element("link").classList.toggle("open", link === "Connected");
    element("advice").textContent = advice;
    for (const id of ["pairing", "enter"]) element(id).hidden = id !== control;
  }
}
