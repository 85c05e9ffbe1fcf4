// Who is signed in.

import { RequestError, request, unauthorized } from "./api.js";
import { myRange } from "./range.js";
import { match, path, replace } from "./router.js";
import { Store, remembered } from "./store.js";

const RETRY_MS = 3_000;

/**
 * @typedef {object} Session
 * @property {"opening" | "unreachable" | "out" | "in"} status
 * @property {string} [name] What this TD's actions go on record under.
 * @property {boolean} [isNamedByLink]
 * @property {string} [error]
 */

export const session = new Store(/** @type {Session} */ ({ status: "opening" }));
const ownName = remembered("name", "");
let retry = 0;

unauthorized.subscribe(() => {
  if (session.value.status !== "in") return;
  session.set({ status: "out", error: "This device has been signed out." });
});

// The next TD to use this device, or this one at the next event, must not be shown only some boards.
session.subscribe(() => {
  if (session.value.status === "out") myRange.set({});
});

/** Signs in with the link in the address, if there is one, or else with the cookie. */
export function openSession() {
  const token = match("/sign-in/:token", path.value)?.token;
  // It must not stay in the address bar, where it could be read or shared.
  if (path.value.startsWith("/sign-in/")) replace("/");
  return signIn(token);
}

/** @param {string} [token] */
export async function signIn(token) {
  clearTimeout(retry);
  try {
    const asked = token ? request("POST", "/session", { token }) : request("GET", "/session");
    const { name } = await asked;
    if (token) myRange.set({});
    session.set({ status: "in", name: name ?? ownName.value, isNamedByLink: name !== null });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (error.status === 0) retry = setTimeout(() => signIn(token), RETRY_MS);
    const status = error.status === 0 ? "unreachable" : "out";
    session.set({ status, error: token && error.message });
  }
}

/** @param {string} name */
export function setOwnName(name) {
  ownName.set(name);
  session.set({ ...session.value, name });
}

export async function signOut() {
  await request("DELETE", "/session");
  ownName.set("");
  session.set({ status: "out" });
  replace("/");
}
