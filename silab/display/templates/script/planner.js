// The form that sizes a study, and its curve. Its markup is in planner.html.

const CURVE_POINTS = 48;
const MOST_ON_SLIDER = 20000; // people, unless more are needed
const USUAL_PEOPLE = 400;
const MOST_SDS_ON_SLIDER = 1;

const whole = (number) => number.toLocaleString("en-US");
const brief = (number) => Number(number.toPrecision(3));

// Rounded down, so that a study that falls short of 80% never shows 80%.
function percent(chance) {
  return chance >= 0.995 ? "over 99%" : `${Math.floor(100 * chance + 1e-9)}%`;
}

class PlannerForm {
  constructor(form) {
    this.form = form;
    this.fields = form.elements;
    this.planner = JSON.parse(form.dataset.planner);
    this.figure = form.querySelector("figure");
    form.addEventListener("input", (event) => this.changed(event.target));
    form.addEventListener("submit", (event) => event.preventDefault());
    this.fields.contrast.selectedIndex = this.planner.first;
    new ResizeObserver(() => this.resized()).observe(form.querySelector("h3"));
  }

  // Nothing is worked out until its outcome is first shown.
  resized() {
    if (!this.form.clientWidth) return;
    if (this.fields.people.min) this.show();
    else this.start();
  }

  get effect() {
    return this.planner.effects[this.fields.contrast.selectedIndex];
  }

  // A share's effect is typed in points, and its sd as the terminal gives it.
  get unit() {
    return this.effect.is_share ? 0.01 : 1;
  }

  // Null while something is missing or impossible.
  get aim() {
    const { effect, fields } = this;
    const sd = fields.sd.value === fields.sd.defaultValue ? effect.sd : fields.sd.valueAsNumber;
    if (!(sd > 0 && fields.sd.validity.valid)) return null;
    if (fields.truth.value === "found") return { size: effect.size, error: effect.error, sd };
    const size = fields.size.valueAsNumber * this.unit;
    return size > 0 && fields.size.validity.valid ? { size, error: 0, sd } : null;
  }

  // With the assumptions on which `silab power` gives its one size.
  start() {
    const { effect, fields } = this;
    const [found] = fields.truth;
    found.disabled = effect.size === null;
    fields.truth.value = found.disabled ? "smallest" : "found";
    fields.found.value = found.disabled ? "no direction is known" : effect.said;
    fields.sd.value = fields.sd.defaultValue = effect.sd ? brief(effect.sd) : "";
    fields.sd.max = effect.width ? Math.max(effect.width / 2, fields.sd.valueAsNumber) : "";
    fields.sd.disabled = effect.is_sd_fixed;
    fields.size.max = effect.width ? effect.width / this.unit : "";
    fields.size.value = brief(Math.abs(effect.size ?? this.planner.small_effect * effect.sd) / this.unit) || "";
    fields.unit.value = effect.is_share ? "points" : "";
    const needed = this.aim && peopleNeeded(this.planner, effect, this.aim);
    this.fewest = fewestPeople(effect);
    const people = Math.max(this.planner.advised || needed || USUAL_PEOPLE, this.fewest);
    this.most = Math.max(MOST_ON_SLIDER, 2 * needed, 2 * people, 10 * this.fewest);
    fields.people.min = this.fewest;
    fields.people.value = people;
    this.placeSliders();
    this.show();
  }

  changed(field) {
    const { fields } = this;
    if (field === fields.contrast) return this.start();
    if (field === fields.peopleSlider) {
      const rounded = Number(this.peopleAt(field.valueAsNumber / field.max).toPrecision(2));
      fields.people.value = Math.max(this.fewest, rounded);
    } else if (field === fields.sizeSlider) {
      fields.size.value = Number(((this.largestSize * field.valueAsNumber) / field.max).toPrecision(2));
    } else {
      this.placeSliders();
    }
    if (field === fields.size || field === fields.sizeSlider) fields.truth.value = "smallest";
    this.show();
  }

  get largestSize() {
    return (MOST_SDS_ON_SLIDER * (this.fields.sd.valueAsNumber || 1)) / this.unit;
  }

  // The slider and the curve have one logarithmic scale, on which a `place` runs from 0 to 1.
  peopleAt(place) {
    return Math.round(this.fewest * (this.most / this.fewest) ** place);
  }

  placeOf(people) {
    return Math.log(people / this.fewest) / Math.log(this.most / this.fewest);
  }

  placeSliders() {
    const { people, peopleSlider, size, sizeSlider } = this.fields;
    peopleSlider.value = this.placeOf(people.valueAsNumber) * peopleSlider.max || 0;
    sizeSlider.value = (size.valueAsNumber / this.largestSize) * sizeSlider.max || 0;
  }

  show() {
    const { planner, effect, aim, fields } = this;
    const people = fields.people.valueAsNumber;
    const canShow = Boolean(aim) && people > 0 && fields.people.validity.valid;
    this.figure.hidden = !canShow;
    fields.peopleSlider.ariaValueText = `${fields.people.value} people`;
    fields.sizeSlider.ariaValueText = fields.size.value;
    if (!canShow) {
      fields.chance.value = fields.command.value = "";
      fields.needed.value = this.whatIsMissing();
      return;
    }
    const chance = chanceWith(planner, effect, aim, people);
    const needed = peopleNeeded(planner, effect, aim);
    const goal = percent(planner.power);
    fields.chance.value = `With ${whole(people)} people, the chance of showing it is ${percent(chance)}.`;
    fields.needed.value = needed ? `A chance of ${goal} needs ${whole(needed)} people.` : `No study reaches ${goal}.`;
    fields.command.value = this.command(aim);
    if (this.figure.clientWidth) this.figure.querySelector("svg").replaceWith(this.curve(aim, people, chance));
  }

  whatIsMissing() {
    const { sd, size } = this.fields;
    const upTo = (field) => (field.max ? ` and at most ${field.max}` : "");
    if (!(sd.valueAsNumber > 0 && sd.validity.valid)) return `Give people's sd, above 0${upTo(sd)}.`;
    if (!this.aim) return `Give the smallest effect that matters, above 0${upTo(size)}.`;
    return `Give a whole number of people, from ${whole(this.fewest)} to ${whole(Number(this.fields.people.max))}.`;
  }

  command(aim) {
    const words = [this.planner.command];
    if (this.fields.truth.value === "smallest") words.push(`--effect ${Number(aim.size.toPrecision(12))}`);
    if (aim.sd !== this.effect.sd) words.push(`--sd ${aim.sd}`);
    return words.join(" ");
  }

  curve(aim, people, chance) {
    const { planner, effect } = this;
    const { ink, muted, rule, paper, line, fonts } = planner.look;
    const width = Math.min(this.figure.clientWidth, 520);
    const [left, right, top, bottom, height] = [42, width - 22, 50, 210, 246];
    const x = (count) => left + (right - left) * Math.min(1, this.placeOf(count));
    const y = (share) => bottom - (bottom - top) * share;
    const size = { width, height, viewBox: `0 0 ${width} ${height}` };
    const svg = drawn("svg", { ...size, role: "img", "font-family": fonts, "font-size": 11 });
    const text = (words, x, y, style) => svg.append(drawn("text", { x, y, fill: muted, ...style }, words));
    const path = (d, stroke, style) => svg.append(drawn("path", { d, stroke, fill: "none", ...style }));

    const title = "The chance of showing the effect";
    svg.append(drawn("title", {}, title), drawn("rect", { width, height, fill: paper }));
    text(title, 8, 18, { fill: ink, "font-size": 14, "font-weight": "bold" });
    const about = aim.error ? "as forecast, about " : "";
    const assumed = `${about}${brief(Math.abs(aim.size) / this.unit)} ${this.fields.unit.value}`.trim();
    text(`If it is ${assumed}, and the sd is ${brief(aim.sd)}`, 8, 35);
    for (const share of [0, 0.2, 0.4, 0.6, 0.8, 1]) {
      const isGoal = share === planner.power;
      path(`M ${left} ${y(share)} H ${right}`, isGoal ? muted : rule, isGoal ? { "stroke-dasharray": "4 3" } : {});
      text(`${100 * share}%`, left - 6, y(share) + 4, { "text-anchor": "end" });
    }
    for (let tens = 10; tens <= this.most; tens *= 10) {
      const ticks = this.most / this.fewest < 1e4 ? [tens, 3 * tens] : [tens];
      for (const count of ticks.filter((tick) => this.fewest <= tick && tick <= this.most)) {
        path(`M ${x(count)} ${bottom} v 4`, muted);
        text(whole(count), x(count), bottom + 16, { "text-anchor": "middle" });
      }
    }
    text("people in the whole study", right, height - 5, { "text-anchor": "end" });
    const points = [];
    for (let point = 0; point <= CURVE_POINTS; point++) {
      const count = this.peopleAt(point / CURVE_POINTS);
      points.push(`${x(count).toFixed(1)} ${y(chanceWith(planner, effect, aim, count)).toFixed(1)}`);
    }
    path(`M ${points.join(" L ")}`, line, { "stroke-width": 2 });
    if (people <= this.most) svg.append(drawn("circle", { cx: x(people), cy: y(chance), r: 5, fill: line }));
    return svg;
  }
}

function drawn(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}
