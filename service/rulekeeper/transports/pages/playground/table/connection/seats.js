// The seats that this browser has taken. Each outlasts its tab, until it is forgotten on purpose.
import { inBrowser } from "../../shared/storage.js";

const MOST_SEATS = 100;
const kept = inBrowser("seats", []);

const others = ({ sessionId, seatId }) =>
  kept.get().filter((each) => each.sessionId !== sessionId || each.seatId !== seatId);

/** Newest first. Each has `sessionId`, `seatId`, `token`, `name`, `title` and `isGm`. */
export const savedSeats = () => kept.get();
export const saveSeat = (seat) => kept.set([seat, ...others(seat)].slice(0, MOST_SEATS));
export const forgetSeat = (seat) => kept.set(others(seat));

// Where the browser stores nothing, the seats would go with the page.
addEventListener("beforeunload", (event) => !kept.isSaved && savedSeats().length && event.preventDefault());
