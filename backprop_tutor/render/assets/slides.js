const slides = [...document.querySelectorAll("section")];
const moves = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Backspace: -1,
  Home: -Infinity, End: Infinity };
let at = 0;

function show(wanted) {
  at = Math.max(0, Math.min(slides.length - 1, wanted));
  slides.forEach((slide, k) => slide.classList.toggle("away", k !== at));
  document.querySelector("output").value = `${at + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${at + 1}`);
  // Shrink a full slide until it fits. A phone scrolls instead.
  for (let size = 100; size >= 50; size -= 4) {
    slides[at].style.fontSize = `${size}%`;
    if (innerWidth < 700 || document.documentElement.scrollHeight <= innerHeight) break;
  }
  scrollTo(0, 0);
}

const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("keydown", (event) => {
  if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(at + moves[event.key]);
});
document.querySelectorAll("nav button").forEach((button, k) => (button.onclick = () => show(at + 2 * k - 1)));
addEventListener("hashchange", follow);
addEventListener("resize", () => show(at));
document.fonts.ready.then(() => show(at));
follow();
