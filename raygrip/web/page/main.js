// Joins the link, the first page, the stage and the session.

import { Desk } from "./desk/desk.js";
import { Door } from "./door.js";
import { Link } from "./link.js";
import { modeFor, Session } from "./session.js";
import { SOUND, Speaker } from "./speaker.js";
import { Stage } from "./stage.js";
import { explain, findObstacle } from "./support.js";

/** @type {import("./session.js").AppSettings | null} */
let app = null;
/** @type {XRSessionMode} */
let mode = "immersive-vr";
/** @type {Session | null} */
let session = null;

const link = new Link(document.querySelector("meta[name=build]")?.getAttribute("content") ?? "");
const door = new Door({ pair: (code) => link.connect(code), enter });
const stage = new Stage(/** @type {HTMLCanvasElement} */ (document.getElementById("canvas")), () => {
  link.connect();
  session?.attach();
});

const speaker = new Speaker();

async function showApp() {
  const shown = app;
  if (!shown) return;
  const obstacle = await findObstacle(stage.gl !== null);
  mode = await modeFor(shown);
  if (link.open) door.showApp(shown, obstacle, session !== null);
}

async function enter() {
  if (!app) return;
  door.showProblem("");
  try {
    session = await Session.start(mode, app, link, stage, leave);
    link.send({ type: "sit", take_over: true });
  } catch (error) {
    door.showProblem(explain(error));
  }
  showApp();
}

function leave() {
  session = null;
  link.send({ type: "stand" });
  showApp();
}

link.on("welcome", () => session && link.send({ type: "sit" }));
link.on("refused", (refusal) => {
  if (refusal.why === "build") return location.reload();
  session?.end(); // the person has to read this
  door.showRefusal(refusal);
});
link.on("lost", () => door.showLost());
link.on("app", (settings) => {
  app = settings;
  stage.restart();
  showApp();
});
link.on("role", ({ acting, why }) => {
  if (acting || !session) return;
  session.end();
  door.showNotActing(why);
});
link.on("pulse", (pulse) => session?.vibrate(pulse));
link.on("binary", (message) => {
  if (new DataView(message).getUint32(0, true) === SOUND) speaker.receive(message);
  else stage.receive(message);
});
for (const gesture of ["click", "pointerdown", "keydown"])
  addEventListener(gesture, () => speaker.wake(), true);
new Desk(link, stage);
navigator.xr?.addEventListener("devicechange", showApp);
link.connect();
