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
let entering = false;

const link = new Link(document.querySelector("meta[name=build]")?.getAttribute("content") ?? "");
const door = new Door({ pair: (code) => link.connect(code), enter });
const stage = new Stage(/** @type {HTMLCanvasElement} */ (document.getElementById("canvas")), restore, fail);
const desk = new Desk(link, stage);
const speaker = new Speaker();

function restore() {
  link.connect();
  session?.attach();
}

/** Nobody should steer blind, and only the first page can say why. @param {string} problem */
function fail(problem) {
  link.report(problem);
  session?.end();
  desk.leave();
  door.showProblem(problem);
}

async function showApp() {
  const shown = app;
  if (!shown) return;
  const obstacle = await findObstacle(stage.gl !== null);
  mode = await modeFor(shown);
  if (link.open) door.showApp(shown, obstacle, session !== null);
}

async function enter() {
  if (!app || entering || session) return;
  entering = true;
  door.showProblem("");
  try {
    session = await Session.start(mode, app, link, stage, leave);
    link.send({ type: "sit", take_over: true });
  } catch (error) {
    door.showProblem(explain(error));
  }
  entering = false;
  showApp();
}

function leave() {
  session = null;
  link.send({ type: "stand" });
  showApp();
}

link.on("welcome", () => {
  stage.restart(); // or the last connection's scene would be shown as live until the app's next frame
  if (session) link.send({ type: "sit" });
});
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
navigator.xr?.addEventListener("devicechange", showApp);
link.connect();
