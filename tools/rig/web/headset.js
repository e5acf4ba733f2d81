// Makes a page's WebXR an emulated Quest 3, which tests move through `headset`. It runs after Meta's IWER.

window.headset = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true });
// Chromium has a navigator.xr of its own, which the emulator only replaces by force.
headset.installRuntime({ forceInstall: true });
// The emulator calls every position a guess, and a Clutch would refuse them all.
Object.defineProperty(XRPose.prototype, "emulatedPosition", { get: () => false });
