// A playing hall is quiet, so nothing here happens unless the TD has asked for it.

import { remembered } from "./store.js";

export const wantsSound = remembered("sound", false);
export const wantsBuzz = remembered("buzz", false);

/** @type {AudioContext | undefined} */
let audio;

// A browser lets sound begin only during a tap.
addEventListener("click", () => {
  if (wantsSound.value) void (audio ??= new AudioContext()).resume();
});

export function chime() {
  if (wantsBuzz.value) navigator.vibrate?.(200);
  if (!wantsSound.value) return;
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  const end = audio.currentTime + 0.4;
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(end);
}
