// Plays the blocks of sound that sound.py sends, each at its own time and after a short delay.

export const SOUND = 2;
const RATE = 48000;
// In seconds. The delay grows from the least while blocks come too late, and shrinks again in silence.
const LEAST_DELAY = 0.04;
const MOST_DELAY = 0.16;
const SLACK = 0.08;

export class Speaker {
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {Set<AudioBufferSourceNode>} */
  #queued = new Set();
  /** The sample of the context at which block 0 would have begun. */
  #origin = 0;
  #next = -1;
  #delay = LEAST_DELAY;

  /** Call it during a click or a key press, as a browser allows no sound before one. */
  wake() {
    this.#context ??= new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
    this.#context.resume().catch(console.warn);
  }

  /** @param {ArrayBuffer} message */
  receive(message) {
    const context = this.#context;
    if (!context) return;
    // The system may suspend it, as while a headset sleeps, and in VR no further click reaches the page.
    if (context.state !== "running") return this.wake();
    const number = new DataView(message).getUint32(4, true);
    const buffer = bufferOf(new Int16Array(message, 8));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#place(number, buffer.length, context.currentTime) / RATE);
    source.onended = () => this.#queued.delete(source);
    this.#queued.add(source);
  }

  /**
   * The sample at which a block begins. A backlog is thrown away, as it would delay all that follows.
   * @param {number} number @param {number} length @param {number} now
   */
  #place(number, length, now) {
    const wait = (this.#origin + number * length) / RATE - now;
    const continues = number === this.#next;
    const isFirst = !continues && !this.#queued.size;
    if (isFirst) this.#delay = Math.max(LEAST_DELAY, this.#delay * 0.9);
    else if (continues && wait < 0) this.#delay = Math.min(MOST_DELAY, this.#delay * 1.5);
    if (wait < (isFirst ? this.#delay / 2 : 0) || wait > this.#delay + SLACK) {
      for (const source of this.#queued) source.stop();
      this.#queued.clear();
      this.#origin = Math.round((now + this.#delay) * RATE) - number * length;
    }
    this.#next = number + 1;
    return this.#origin + number * length;
  }
}

/** @param {Int16Array} samples Left and right in turn. */
function bufferOf(samples) {
  const buffer = new AudioBuffer({ length: samples.length / 2, numberOfChannels: 2, sampleRate: RATE });
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let i = 0; i < channel.length; i++) channel[i] = samples[2 * i + side] / 32767;
  }
  return buffer;
}
