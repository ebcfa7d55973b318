// A browser has six connections to a server, for all of its tabs, and each tab's stream of news takes one. With none
// left, no tab could show or answer a request. So the tabs share fewer seats, and a new one takes the oldest one's.

const N_SEATS = 4;

/** A seat's lock is named after the time when it was taken. */
async function unseatOldest() {
  const taken = (await navigator.locks.query()).held.map((lock) => lock.name).sort();
  for (const name of taken.slice(0, -N_SEATS)) {
    await navigator.locks.request(name, { steal: true }, () => {});
  }
}

/**
 * Runs `work(signal)`, and sets off the signal if the seat is taken away. The lock also keeps the browser from freezing
 * the tab in the background, where it would let requests wait in vain. Only a page on loopback has locks.
 */
export async function seated(work) {
  const seat = new AbortController();
  if (!navigator.locks) {
    return work(seat.signal);
  }
  const name = `${Date.now()} ${crypto.randomUUID()}`;
  const sit = () => unseatOldest().then(() => work(seat.signal));
  return navigator.locks.request(name, sit).catch(() => seat.abort());
}
