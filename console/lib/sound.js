// A playing hall is quiet, so nothing here happens unless the TD has asked for it.

import { Store, remembered } from "./store.js";

export const wantsSound = remembered("sound", false);
export const wantsBuzz = remembered("buzz", false);
/** A browser lets a page sound or vibrate only once it has been tapped. */
export const hasBeenTapped = new Store(false);

/** @type {AudioContext | undefined} */
let audio;

addEventListener("click", () => {
  if (wantsSound.value) void (audio ??= new AudioContext()).resume();
  if (!hasBeenTapped.value) hasBeenTapped.set(true);
});

export function chime() {
  if (wantsBuzz.value && hasBeenTapped.value) navigator.vibrate?.(200);
  if (!wantsSound.value) return;
  audio ??= new AudioContext();
  // An iPhone suspends it while the screen is locked.
  void audio.resume();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  const end = audio.currentTime + 0.4;
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(end);
}
