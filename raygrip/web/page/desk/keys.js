// The keyboard, as the `SentKey`s of server/messages.py. A hidden field takes input methods and pasting.

const PIECE = 1000;
const LONGEST_TEXT = 100_000;
const MOST_HELD = 16;
const BROWSERS_OWN = /^F([6-9]|1[01])$/;

/** @param {string} text */
const asWord = (text) => (/^\w{1,64}$/.test(text) ? text : "");

export class Keys {
  /** The `code` of each that is down. @type {Set<string>} */
  held = new Set();
  #send;
  #complain;

  /**
   * @param {HTMLTextAreaElement} field
   * @param {(key: object) => void} send
   * @param {(problem: string) => void} complain
   */
  constructor(field, send, complain) {
    this.#send = send;
    this.#complain = complain;
    const takeText = () => {
      this.#sendText(field.value, false);
      field.value = "";
    };
    field.addEventListener("keydown", (event) => this.#press(event));
    field.addEventListener("keyup", ({ code }) => this.held.delete(code));
    field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || takeText());
    field.addEventListener("compositionend", takeText);
    field.addEventListener("paste", (event) => {
      event.preventDefault();
      this.#sendText(event.clipboardData?.getData("text/plain") ?? "", true);
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, shiftKey: shift } = event;
    const code = asWord(event.code);
    if (key === "Meta") this.held.clear(); // macOS reports no releases while it is down
    if (BROWSERS_OWN.test(key)) return;
    // Windows reports AltGr, which types characters, as Ctrl with Alt.
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (!control && this.held.size < MOST_HELD) this.held.add(code);
    const tapped = control || event.repeat ? "" : code;
    const isCharacter = [...key].length === 1;
    if (event.isComposing || event.keyCode === 229 || key === "Dead" || (key === "Insert" && shift)) {
      this.#send({ tapped }); // the field gets the text
    } else if (isCharacter && control) {
      // A shortcut goes by the layout, unless that is not Latin.
      const name = (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
      if (!/^[acxyz]$/.test(name)) return;
      event.preventDefault();
      this.#send({ name, shift, control });
    } else {
      event.preventDefault();
      this.#send(isCharacter ? { tapped, text: key } : { tapped, name: asWord(key), shift, control });
    }
  }

  /** @param {string} text @param {boolean} pasted */
  #sendText(text, pasted) {
    if (text.length > LONGEST_TEXT)
      return this.#complain("At most 100,000 characters can be pasted at once.");
    const characters = [...text.replace(/\r\n/g, "\n").replace(/\p{Surrogate}/gu, "\ufffd")];
    for (let start = 0; start < characters.length; start += PIECE) {
      this.#send({ text: characters.slice(start, start + PIECE).join(""), pasted });
    }
  }
}
