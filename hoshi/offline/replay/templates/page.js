"use strict";
// Chat text reaches the page only through `textContent`, so it is never markup.
const PAGE = 100;
const MINUTE = 0, WHO = 1, TEXT = 2, DID = 3, UNCERTAIN = 4;
const { names, whys, actions, labels } = JSON.parse(document.getElementById("tables").textContent);
const rows = [...document.querySelectorAll("script.rows")].flatMap((batch) => JSON.parse(batch.textContent));
const [chat, list, position, earlier, later] =
  ["chat", "messages", "position", "earlier", "later"].map((id) => document.getElementById(id));
const form = document.querySelector("form");
// Times are the export's own wall clock, so they are shown without conversion.
const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });
const times = new Intl.DateTimeFormat("en-GB", { timeStyle: "short", timeZone: "UTC" });
const filters = { all: () => true, spoken: (row) => row[DID] > 0, uncertain: (row) => row[UNCERTAIN] };
let matches = [], start = 0;

function add(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function drawMessage(index) {
  const [minute, who, text, did, uncertain, why, quoted, media] = rows[index];
  const item = add(list, "li", `message ${actions[did] ?? ""}`);
  item.id = `m${index}`;
  const bubble = add(item, "div", "bubble");
  add(bubble, "bdi", "who", names[who]).style.setProperty("--hue", (215 + who * 137) % 360);
  const when = add(bubble, "button", "when", times.format(minute * 60000));
  when.title = "Show in the whole chat";
  when.onclick = () => { form.reset(); filter(); goTo(index); };
  if (quoted >= 0) {
    const other = rows[quoted];
    add(bubble, "p", "quote faint", `${names[other[WHO]]}: ${other[TEXT].slice(0, 90) || "…"}`);
  }
  if (media || !text) add(bubble, "p", "faint", `[${media.replaceAll("_", " ") || "no text"}]`);
  add(bubble, "p", "text", text).dir = "auto";
  if (did < 0) return;
  const [reason, ...more] = whys[why].split("\n");
  const verdict = add(item, "details", "verdict");
  const summary = add(verdict, "summary", "");
  add(summary, "span", "key", labels[did]);
  if (uncertain) add(summary, "span", "key unsure", "Uncertain");
  const because = reason.slice(reason.indexOf(": ") + 2);
  summary.append(because[0].toUpperCase() + because.slice(1));
  for (const line of more) add(verdict, "p", "", line);
}

function draw(from) {
  start = Math.max(0, from);
  const shown = matches.slice(start, start + PAGE);
  list.replaceChildren();
  let lastDay;
  for (const index of shown) {
    const day = days.format(rows[index][MINUTE] * 60000);
    if (day !== lastDay) add(list, "li", "day faint", (lastDay = day));
    drawMessage(index);
  }
  const [first, last, all] = [start + 1, start + shown.length, matches.length].map((n) => n.toLocaleString("en"));
  position.textContent = matches.length ? `${first}–${last} of ${all}` : "No messages match.";
  earlier.disabled = start === 0;
  later.disabled = start + PAGE >= matches.length;
}

function filter() {
  const wanted = filters[form.elements.show.value];
  const words = form.elements.words.value.trim().toLowerCase();
  const holds = (row) => row[TEXT].toLowerCase().includes(words) || names[row[WHO]].toLowerCase().includes(words);
  matches = [...rows.keys()].filter((index) => wanted(rows[index]) && (!words || holds(rows[index])));
  draw(0);
}

function goTo(row) {
  const found = matches.findIndex((index) => index >= row);
  const place = found < 0 ? matches.length - 1 : found;
  draw(place - 5);
  const item = document.getElementById(`m${matches[place]}`);
  item?.classList.add("sought");
  (item ?? chat).scrollIntoView({ block: "center" });
}

form.oninput = () => { filter(); if (chat.getBoundingClientRect().top < 0) chat.scrollIntoView(); };
form.onsubmit = (event) => event.preventDefault();
earlier.onclick = () => { draw(start - PAGE); chat.scrollIntoView(); };
later.onclick = () => { draw(start + PAGE); chat.scrollIntoView(); };
for (const bar of document.querySelectorAll("[data-row]")) bar.onclick = () => goTo(Number(bar.dataset.row));
filter();
