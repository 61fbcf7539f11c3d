import { button, classes, fill, html } from "../dom";
import { howToPlay } from "../help";
import type { Match } from "../match";
import type { Snapshot } from "../protocol";
import { swatch } from "../scene/table";

type Entry = Snapshot["log"][number];

/** How to play, and then what has been done and seen. A click on an entry goes to its step. */
export class Log {
  private readonly preface = html("div", { class: "how-to-play" });
  private readonly list = html("ol", { "aria-label": "Moves so far" });
  readonly element = html("div", { class: "log", tabindex: 0 }, this.preface, this.list);
  private match: Match | null = null;
  private readonly lines: { key: string; item: HTMLElement }[] = [];

  // A long match has thousands of lines, so those that still stand are kept.
  show(match: Match): void {
    const { now } = match;
    if (match !== this.match) fill(this.preface, howToPlay(now));
    this.match = match;
    const keyOf = ({ step, role, words }: Entry): string =>
      [step, now.roles[role ?? -1]?.colour, words].join();
    const keys = now.log.map(keyOf);
    const stale = this.lines.findIndex((line, index) => line.key !== keys[index]);
    for (const { item } of stale < 0 ? [] : this.lines.splice(stale)) item.remove();
    for (const entry of now.log.slice(this.lines.length))
      this.lines.push({ key: keyOf(entry), item: this.list.appendChild(this.line(entry, now)) });

    let present: HTMLElement | undefined;
    now.log.forEach(({ step }, index) => {
      const item = this.lines[index]?.item;
      item?.classList.toggle("present", step === now.step);
      item?.classList.toggle("later", step > now.step);
      item?.classList.toggle("same-step", step === now.log[index - 1]?.step);
      if (step <= now.step) present = item;
    });
    requestAnimationFrame(() => {
      this.element.scrollTop = (present?.offsetTop ?? 0) - this.element.clientHeight + 60;
    });
  }

  private line({ step, role, words, isSentence }: Entry, now: Snapshot): HTMLElement {
    const mover = now.roles[role ?? -1];
    const isAside = mover ? mover.isChance : !isSentence;
    const parts = [
      html("span", { class: "step" }, String(step)),
      mover && !isAside ? swatch(mover) : html("i", { class: "swatch none" }),
      mover && !isAside && !isSentence && html("span", { class: "mover" }, mover.name),
      html("span", {}, mover || isSentence ? words : `seen: ${words}`),
    ];
    const go = button(parts, () => this.match?.goTo(step), { tabindex: -1 });
    return html("li", { class: classes(isAside && "aside") }, go);
  }
}
